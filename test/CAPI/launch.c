// Compiles, inspects and launches through libKernelLaunch; api.test runs it.

#include "KernelLaunch-c/KernelLaunch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char program[] =
    "gpu.module @kernels {\n"
    "  gpu.func @fill(%x: memref<?xi32>, %v: i32) kernel {\n"
    "    %i = gpu.thread_id x\n"
    "    memref.store %v, %x[%i] : memref<?xi32>\n"
    "    gpu.return\n"
    "  }\n"
    "}\n"
    "func.func @boxed(%v: i32) -> (memref<i32>, i32) {\n"
    "  %box = memref.alloc() : memref<i32>\n"
    "  %sum = arith.addi %v, %v : i32\n"
    "  %same = arith.addi %v, %v : i32\n"
    "  memref.store %sum, %box[] : memref<i32>\n"
    "  return %box, %same : memref<i32>, i32\n"
    "}\n";

static void printDiagnostic(void *user, const KlDiagnostic *diagnostic) {
  printf("severity %d at %s:%u:%u: %s\n", diagnostic->severity,
         diagnostic->file, diagnostic->line, diagnostic->column,
         diagnostic->message);
}

/// Keeps a copy that ends in a zero, in the `KlBytes` at `user`.
static void keepOutput(void *user, KlBytes output) {
  KlBytes *kept = user;
  char *copy = calloc(output.size + 1, 1);
  free((void *)kept->data);
  *kept = (KlBytes){memcpy(copy, output.data, output.size), output.size};
}

static void printResult(void *user, const KlValue *result) {
  if (result->kind == KlValueSigned) {
    printf("result %d\n", (int)result->signedInteger);
    return;
  }
  printf("result of rank %d holding %d\n", result->array.rank,
         *(int32_t *)result->array.data);
  klAllocationRelease(result->array.allocation);
}

static KlBytes output;
static const KlCallbacks callbacks = {&output, printDiagnostic, keepOutput,
                                      printResult};

static KlSource fromText(const char *text) {
  return (KlSource){{text, strlen(text)}, "program.mlir"};
}

/// Leaves the module's bytecode in `output`.
static void transform(void) {
  printf("parsed %d\n",
         klModuleParse(fromText("\n  oops"), &callbacks) != NULL);
  KlModule *module = klModuleParse(fromText(program), &callbacks);
  printf("ran %d\n", klModuleRunPasses(module, "cse", &callbacks));
  printf("verified %d\n", klModuleVerify(module, &callbacks));
  klModuleWrite(module, KlText, &callbacks);
  puts(output.data);
  klModuleWrite(module, KlBytecode, &callbacks);
  klModuleDestroy(module);
}

static void inspect(KlExecutable *executable) {
  printf("targets %s\n", klExecutableGetTargets(executable));
  for (size_t index = 0; index < klExecutableCountEntries(executable);
       ++index) {
    KlEntry entry = klExecutableGetEntry(executable, index);
    KlSlot first = klExecutableGetSlot(executable, index, 0);
    printf("%s %s: %zu in, %zu out, first %s, written %d\n",
           entry.isKernel ? "kernel" : "function", entry.name,
           entry.argumentCount, entry.resultCount, first.type, first.isWritten);
  }
  KlResources resources = {0};
  klExecutableGetResources(executable, 0, &resources, &callbacks);
  printf("registers %d\n", (int)resources.registers);
  klExecutableEmit(executable, KlAssembly, &callbacks);
  puts(output.data);
}

static void fill(KlExecutable *executable, int64_t threads, int64_t value) {
  int32_t data[4] = {0};
  int64_t size = 4;
  KlLaunch launch = {.grid = {1, 1, 1}, .block = {threads, 1, 1}};
  KlValue arguments[] = {{KlValueArray, .array = {.data = data,
                                                  .shape = &size,
                                                  .rank = 1,
                                                  .memory = KlHostMemory,
                                                  .bits = 32,
                                                  .code = KlSigned}},
                         {KlValueSigned, .signedInteger = value}};
  KlStatus status = klCall(executable, 0, &launch, arguments, 2, &callbacks);
  printf("status %d: %d %d %d %d\n", status, data[0], data[1], data[2],
         data[3]);
}

int main(void) {
  printf("versions agree %d\n", klGetAPIVersion() == KL_API_VERSION);
  transform();
  const char *target = "gfx942";
  KlOptions options = {.targets = {&target, 1}, .device = KlSimulator};
  KlExecutable *first = klCompile((KlSource){output, ""}, &options, &callbacks);
  klExecutableSerialize(first, &callbacks);
  klExecutableDestroy(first);
  KlExecutable *executable = klExecutableDeserialize(output, &callbacks);
  inspect(executable);
  fill(executable, 1, INT64_MAX);
  fill(executable, 5, 6);
  fill(executable, 3, 7);
  KlValue half = {KlValueSigned, .signedInteger = 21};
  KlStatus status = klCall(executable, 1, &(KlLaunch){0}, &half, 1, &callbacks);
  klExecutableDestroy(executable);
  return status;
}
