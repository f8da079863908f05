// Compiles, inspects and launches from C. This is all that libKernelLaunch
// exports: its MLIR and LLVM are hidden, so the process may hold others.
//
// Any thread may call any function, and the process may fork between calls or
// during those of other threads. Each handle is destroyed once, after its last
// use.

#ifndef KERNELLAUNCH_C_KERNELLAUNCH_H
#define KERNELLAUNCH_C_KERNELLAUNCH_H

#include "KernelLaunch-c/Values.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Rises with any change to a struct or function of this API.
#define KL_API_VERSION 1

/// The library's `KL_API_VERSION`, which must equal the caller's.
unsigned klGetAPIVersion(void);
/// Such as "0.1.0".
const char *klGetVersion(void);

/// Adds a folder to look in for CUDA's pieces, after any toolkit. Call it
/// before other threads use the library.
void klAddCUDARoot(const char *folder);

/// The `main` of the tool that `argv[0]` names: kl-compile, kl-opt or kl-run.
/// It may end the process.
int klRunTool(int argc, char **argv);

/// MLIR text or bytecode.
typedef struct KlSource {
  KlBytes bytes;
  /// The file that locations in text name.
  const char *name;
} KlSource;

//===----------------------------------------------------------------------===//
// Modules: IR in any of upstream's dialects and ours
//===----------------------------------------------------------------------===//

typedef struct KlModule KlModule;

typedef enum KlFormat {
  KlText,
  KlTextWithLocations,
  KlGenericText,
  KlGenericTextWithLocations,
  KlBytecode,
} KlFormat;

/// Parses and verifies. Null after an error.
KlModule *klModuleParse(KlSource source, const KlCallbacks *callbacks);
void klModuleDestroy(KlModule *module);

KlStatus klModuleVerify(KlModule *module, const KlCallbacks *callbacks);
/// Takes what `kl-opt --pass-pipeline` does, with or without the outer
/// `builtin.module(...)`. A failure leaves the module as it was.
KlStatus klModuleRunPasses(KlModule *module, const char *pipeline,
                           const KlCallbacks *callbacks);
KlStatus klModuleWrite(KlModule *module, KlFormat format,
                       const KlCallbacks *callbacks);

//===----------------------------------------------------------------------===//
// Executables: compiled kernels and host functions
//===----------------------------------------------------------------------===//

typedef struct KlExecutable KlExecutable;

typedef enum KlDevice {
  /// Each call goes where its arrays are: host arrays to the simulator.
  KlAnyDevice,
  KlGPU,
  KlSimulator,
} KlDevice;

typedef struct KlStrings {
  const char *const *items;
  size_t count;
} KlStrings;

/// Zeros are the defaults.
typedef struct KlOptions {
  /// Chips of one vendor; by default the GPU's, or sm_90.
  KlStrings targets;
  KlDevice device;
  /// Bitcode files that define what device code only declares.
  KlStrings deviceLibraries;
  /// Shared libraries that define what host code only declares.
  KlStrings hostLibraries;
  // As `-g`, `--fp-contract`, `--fast-math`, `--no-check`, `--no-optimize` and
  // `--no-cache`.
  bool hasLineTables;
  bool contractsFloats;
  bool hasFastMath;
  bool skipsChecks;
  bool skipsOptimization;
  bool skipsCache;
} KlOptions;

/// Null after an error. The code is loaded by the first call that needs it.
KlExecutable *klCompile(KlSource source, const KlOptions *options,
                        const KlCallbacks *callbacks);
void klExecutableDestroy(KlExecutable *executable);

/// The chips, such as "sm_80,sm_90".
const char *klExecutableGetTargets(const KlExecutable *executable);

/// What `kl-compile --emit` writes.
typedef enum KlOutput {
  KlObject,
  KlSharedLibrary,
  KlHostLLVM,
  KlDeviceLLVM,
  /// PTX, or AMD assembly.
  KlAssembly,
  KlHeader,
} KlOutput;

KlStatus klExecutableEmit(KlExecutable *executable, KlOutput output,
                          const KlCallbacks *callbacks);

/// Writes the source, the options and any GPU code. Reading that back compiles
/// nothing that the same version has compiled.
void klExecutableSerialize(KlExecutable *executable,
                           const KlCallbacks *callbacks);
KlExecutable *klExecutableDeserialize(KlBytes bytes,
                                      const KlCallbacks *callbacks);

//===----------------------------------------------------------------------===//
// Entries: the kernels and public host functions of an executable, by number
//===----------------------------------------------------------------------===//

/// Its strings live as long as the executable.
typedef struct KlEntry {
  /// A kernel's name is `module::kernel` where it is otherwise ambiguous.
  const char *name;
  bool isKernel;
  size_t argumentCount;
  size_t resultCount;
} KlEntry;

typedef struct KlSlot {
  /// Empty if the IR gives it none.
  const char *name;
  const char *type;
  /// Whether the code may write the memory that it points to.
  bool isWritten;
} KlSlot;

typedef struct KlResources {
  /// For each thread. -1 without an assembler, which is what chooses them.
  int64_t registers;
  /// Static shared memory of each block; an upper bound without an assembler.
  int64_t sharedBytes;
} KlResources;

size_t klExecutableCountEntries(const KlExecutable *executable);
KlEntry klExecutableGetEntry(const KlExecutable *executable, size_t entry);
/// An entry's slots are its arguments, and then its results.
KlSlot klExecutableGetSlot(const KlExecutable *executable, size_t entry,
                           size_t slot);
/// What a kernel uses on the oldest of the targets.
KlStatus klExecutableGetResources(KlExecutable *executable, size_t entry,
                                  KlResources *resources,
                                  const KlCallbacks *callbacks);

/// The `code` of the element that NumPy calls `name`, such as "bfloat16", and
/// that has `bits`. `KlOpaque` if no memref has it.
uint8_t klFindElementCode(const char *name, unsigned bits);

/// Checks the arguments, and launches a kernel or calls a host function. It
/// waits for the simulator, and for a kernel that uses ordinary host memory.
KlStatus klCall(KlExecutable *executable, size_t entry, const KlLaunch *launch,
                const KlValue *arguments, size_t count,
                const KlCallbacks *callbacks);

/// Gives up a result's memory. Its executable must still exist.
void klAllocationRelease(KlAllocation *allocation);

#ifdef __cplusplus
}
#endif

#endif
