// A CUDA runtime that prints its calls. The toolkit's headers supply every
// signature and layout that they declare.

#include <cuda_runtime_api.h>
#include <fatbinary_section.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
  const void *key;
  const char *name;
} kernels[64];
static int kernelCount;
static void *handle;

static const char *nameOf(const void *key) {
  for (int index = 0; index < kernelCount; ++index)
    if (kernels[index].key == key)
      return kernels[index].name;
  abort();
}

static long number(const void *pointer) { return (long)(intptr_t)pointer; }

void **__cudaRegisterFatBinary(const __fatBinC_Wrapper_t *wrapper) {
  if (wrapper->magic != FATBINC_MAGIC || wrapper->version != FATBINC_VERSION)
    abort();
  printf("register image %x\n", (unsigned)wrapper->data[0]);
  return &handle;
}

void __cudaRegisterFunction(void **image, const void *key, const char *name,
                            const char *sameName, int threadLimit) {
  if (image != &handle || strcmp(name, sameName) != 0 || threadLimit != -1)
    abort();
  kernels[kernelCount].key = key;
  kernels[kernelCount++].name = name;
  printf("register kernel %s\n", name);
}

void __cudaRegisterFatBinaryEnd(void **image) {
  puts(image == &handle ? "register end" : "wrong handle");
}

void __cudaUnregisterFatBinary(void **image) {
  puts(image == &handle ? "unregister" : "wrong handle");
}

// Exported kernels' stubs refer to this.
cudaError_t __cudaPopCallConfiguration(void) {
  return cudaErrorMissingConfiguration;
}

// A kernel's name ends in `__` and a digit for each parameter's size in bytes.
static void printArguments(const char *name, void **arguments) {
  const char *sizes = strstr(name, "__");
  for (int index = 0; sizes && sizes[2 + index]; ++index) {
    unsigned long long bits = 0;
    memcpy(&bits, arguments[index], sizes[2 + index] - '0');
    printf(" %llx", bits);
  }
}

static cudaError_t launch(const char *call, const void *key, dim3 grid,
                          dim3 block, void **arguments, size_t shared,
                          cudaStream_t stream) {
  printf("%s %s grid %u,%u,%u block %u,%u,%u shared %zu stream %lx", call,
         nameOf(key), grid.x, grid.y, grid.z, block.x, block.y, block.z, shared,
         number(stream));
  printArguments(nameOf(key), arguments);
  puts("");
  return strcmp(nameOf(key), "refused") == 0 ? cudaErrorLaunchOutOfResources
                                             : cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *key, dim3 grid, dim3 block,
                             void **arguments, size_t shared,
                             cudaStream_t stream) {
  return launch("launch", key, grid, block, arguments, shared, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void *key, dim3 grid, dim3 block,
                                        void **arguments, size_t shared,
                                        cudaStream_t stream) {
  return launch("cooperative", key, grid, block, arguments, shared, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config,
                                const void *key, void **arguments) {
  for (unsigned index = 0; index < config->numAttrs; ++index) {
    const cudaLaunchAttributeValue *value = &config->attrs[index].val;
    switch (config->attrs[index].id) {
    case cudaLaunchAttributeClusterDimension:
      printf("[cluster %u,%u,%u] ", value->clusterDim.x, value->clusterDim.y,
             value->clusterDim.z);
      break;
    case cudaLaunchAttributeCooperative:
      printf("[cooperative %d] ", value->cooperative);
      break;
    case cudaLaunchAttributeProgrammaticStreamSerialization:
      printf("[programmatic %d] ",
             value->programmaticStreamSerializationAllowed);
      break;
    default:
      abort();
    }
  }
  return launch("extended", key, config->gridDim, config->blockDim, arguments,
                config->dynamicSmemBytes, config->stream);
}

cudaError_t cudaGetDevice(int *device) {
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute,
                                   int device) {
  if (attribute != cudaDevAttrMaxSharedMemoryPerBlockOptin || device != 0)
    abort();
  *value = 200000;
  return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes,
                                  const void *key) {
  nameOf(key);
  *attributes = (struct cudaFuncAttributes){.sharedSizeBytes = 1000};
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *key, enum cudaFuncAttribute which,
                                 int value) {
  if (which == cudaFuncAttributeMaxDynamicSharedMemorySize)
    printf("allow %s shared %d\n", nameOf(key), value);
  else if (which == cudaFuncAttributeNonPortableClusterSizeAllowed)
    printf("allow %s large clusters %d\n", nameOf(key), value);
  else
    abort();
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  *stream = (cudaStream_t)0x5000;
  return cudaSuccess;
}

cudaError_t cudaMallocAsync(void **memory, size_t bytes, cudaStream_t stream) {
  printf("alloc %zu stream %lx\n", bytes, number(stream));
  *memory = (void *)0xd000;
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t bytes,
                            cudaStream_t stream) {
  printf("memset %lx %x %zu stream %lx\n", number(to), byte, bytes,
         number(stream));
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes,
                            enum cudaMemcpyKind kind, cudaStream_t stream) {
  printf("memcpy %lx %lx %zu stream %lx\n", number(to), number(from), bytes,
         number(stream));
  return kind == cudaMemcpyDefault ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream) {
  printf("free %lx stream %lx\n", number(memory), number(stream));
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void) {
  puts("synchronize");
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
  *count = 1;
  return cudaSuccess;
}

const char *cudaGetErrorString(cudaError_t error) {
  return error == cudaSuccess ? "no error" : "the mock says no";
}
