// From a verified module to code. Each function consumes the module's contents,
// reports failures as diagnostics, and uses the threads of the module's
// context.

#ifndef KERNELLAUNCH_COMPILER_COMPILER_H
#define KERNELLAUNCH_COMPILER_COMPILER_H

#include "KernelLaunch/Compiler/Options.h"

namespace mlir::kl {

enum class Output : uint8_t {
  /// A host object that holds and registers the device images.
  Object,
  SharedLibrary,
  /// The LLVM IR of that object.
  HostLLVM,
  /// The optimised LLVM IR of all device code, for one chip.
  DeviceLLVM,
  /// PTX, or AMD assembly, of all device code, for one chip.
  Assembly,
  /// C, CUDA and HIP declarations of what the object exports.
  Header,
  /// A table of what each kernel uses on each chip.
  Resources,
};

inline bool isDeviceText(Output output) {
  return output == Output::DeviceLLVM || output == Output::Assembly;
}

/// What runs a program's kernels.
enum class Executor : uint8_t { GPU, Simulator };

/// An object for the simulator links against its library, in place of the
/// vendor's runtime.
FailureOr<std::string> compile(ModuleOp module, const CompileOptions &options,
                               Output output,
                               Executor executor = Executor::GPU);

class Session;

/// As `compile`, but an unchanged file is not even parsed.
FailureOr<std::string> compileFile(Session &session, StringRef path,
                                   const CompileOptions &options, Output output,
                                   Executor executor);

/// Stands in for the constructors of objects that no system loader sees.
constexpr StringLiteral initializerSymbol = "kl.initialize";

/// Objects to link in this process. The caller runs `initializerSymbol` first.
FailureOr<std::vector<std::string>>
compileForLoading(ModuleOp module, const CompileOptions &options,
                  Executor executor);

} // namespace mlir::kl

#endif
