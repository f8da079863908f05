// A CUDA and HIP runtime that prints its calls and the bytes of arguments.
// The call that RECORDER_FAILS names fails, every second time.

#include "recorder.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  unsigned x, y, z;
} Dim3;

static struct {
  Dim3 grid, block;
  size_t shared;
  void *stream;
} pushed;

static struct {
  const void *key;
  const char *name;
} kernels[256];
static int kernelCount;
static void *handle;

// The legacy calls name the kernel last, so its arguments wait here.
static unsigned char staged[1 << 16];
static void *stagedArguments[256];
static int stagedCount;

static int statusOf(const char *call) {
  static int count;
  const char *failing = getenv("RECORDER_FAILS");
  return failing && strstr(call, failing) && ++count % 2 == 0 ? 701 : 0;
}

static const char *nameOf(const void *key) {
  for (int index = 0; index < kernelCount; ++index)
    if (kernels[index].key == key)
      return kernels[index].name;
  return "an unregistered key";
}

static void printArguments(const char *kernel, void *const *arguments) {
  const struct Signature *signature = signatures;
  while (signature->kernel && strcmp(signature->kernel, kernel) != 0)
    ++signature;
  for (int index = 0; signature->kernel && signature->masks[index]; ++index) {
    const unsigned char *byte = arguments[index];
    printf("  %s %d: ", kernel, index);
    for (const char *mask = signature->masks[index]; *mask; ++mask, ++byte)
      printf(*mask == 'x' ? "%02x" : "..", *byte);
    puts("");
  }
}

static void printShape(Dim3 grid, Dim3 block, size_t shared, void *stream) {
  printf(" grid %u,%u,%u block %u,%u,%u shared %zu stream %p\n", grid.x, grid.y,
         grid.z, block.x, block.y, block.z, shared, stream);
}

static int push(const char *call, Dim3 grid, Dim3 block, size_t shared,
                void *stream) {
  pushed.grid = grid;
  pushed.block = block;
  pushed.shared = shared;
  pushed.stream = stream;
  stagedCount = 0;
  printf("%s", call);
  printShape(grid, block, shared, stream);
  return statusOf(call);
}

static int pop(const char *call, Dim3 *grid, Dim3 *block, size_t *shared,
               void **stream) {
  *grid = pushed.grid;
  *block = pushed.block;
  *shared = pushed.shared;
  *stream = pushed.stream;
  puts(call);
  return statusOf(call);
}

static int launch(const char *call, const void *key, Dim3 grid, Dim3 block,
                  void **arguments, size_t shared, void *stream) {
  if (!arguments || (uintptr_t)arguments % 16 != 0)
    puts("the argument array is not aligned");
  printf("%s %s", call, nameOf(key));
  printShape(grid, block, shared, stream);
  printArguments(nameOf(key), arguments);
  return statusOf(call);
}

static int setUp(const char *call, const void *argument, size_t size,
                 size_t offset) {
  printf("%s size %zu offset %zu\n", call, size, offset);
  stagedArguments[stagedCount++] = memcpy(staged + offset, argument, size);
  return statusOf(call);
}

static int launchStaged(const char *call, const void *key) {
  printf("%s %s\n", call, nameOf(key));
  printArguments(nameOf(key), stagedArguments);
  return statusOf(call);
}

#define LAUNCH(name)                                                           \
  int name(const void *key, Dim3 grid, Dim3 block, void **arguments,           \
           size_t shared, void *stream) {                                      \
    return launch(__func__, key, grid, block, arguments, shared, stream);      \
  }

#define PUSH(name)                                                             \
  int name(Dim3 grid, Dim3 block, size_t shared, void *stream) {               \
    return push(__func__, grid, block, shared, stream);                        \
  }

#define RUNTIME(api)                                                           \
  void **__##api##RegisterFatBinary(const unsigned *wrapper) {                 \
    printf("%s %x %u\n", __func__, wrapper[0], wrapper[1]);                    \
    return &handle;                                                            \
  }                                                                            \
  void __##api##RegisterFunction(void **image, const void *key,                \
                                 const char *name, const char *again,          \
                                 int limit) {                                  \
    printf("%s %d %s %s %d\n", __func__, image == &handle, name, again,        \
           limit);                                                             \
    kernels[kernelCount].key = key;                                            \
    kernels[kernelCount++].name = name;                                        \
  }                                                                            \
  void __##api##RegisterVar(void **image, const void *shadow,                  \
                            const char *name, const char *again, int external, \
                            unsigned bytes, int constant, int global) {        \
    printf("%s %d %s %s extern %d bytes %u constant %d global %d\n", __func__, \
           image == &handle && shadow, name, again, external, bytes, constant, \
           global);                                                            \
  }                                                                            \
  void __##api##UnregisterFatBinary(void **image) {                            \
    printf("%s %d\n", __func__, image == &handle);                             \
  }                                                                            \
  PUSH(__##api##PushCallConfiguration)                                         \
  PUSH(api##ConfigureCall)                                                     \
  int __##api##PopCallConfiguration(Dim3 *grid, Dim3 *block, size_t *shared,   \
                                    void **stream) {                           \
    return pop(__func__, grid, block, shared, stream);                         \
  }                                                                            \
  LAUNCH(api##LaunchKernel)                                                    \
  int api##SetupArgument(const void *argument, size_t size, size_t offset) {   \
    return setUp(__func__, argument, size, offset);                            \
  }                                                                            \
  int api##GetLastError(void) { return 0; }

RUNTIME(cuda)
RUNTIME(hip)
LAUNCH(cudaLaunchKernel_ptsz)
LAUNCH(hipLaunchKernel_spt)

void __cudaRegisterFatBinaryEnd(void **image) {
  printf("%s %d\n", __func__, image == &handle);
}

int cudaLaunch(const void *key) { return launchStaged(__func__, key); }
int hipLaunchByPtr(const void *key) { return launchStaged(__func__, key); }

// A kernel of unknown size asks about shared memory, and is told nothing.
int cudaGetDevice(void) { return 1; }
int cudaDeviceGetAttribute(void) { return 1; }
int cudaFuncGetAttributes(void) { return 1; }
int cudaFuncSetAttribute(void) { return 1; }
