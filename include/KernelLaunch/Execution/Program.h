#ifndef KERNELLAUNCH_EXECUTION_PROGRAM_H
#define KERNELLAUNCH_EXECUTION_PROGRAM_H

#include "KernelLaunch/Execution/Devices.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace mlir::kl {

/// A module, compiled and loaded into this process with its images registered.
/// Its runtime calls bind to its own placement, whatever else is loaded.
class Program {
public:
  /// Consumes the contents of `module`. Other functions that it calls come from
  /// `libraries`, the process, or MLIR's runner utilities. Null after an error.
  static std::unique_ptr<Program> load(ModuleOp module,
                                       const Placement &placement,
                                       const CompileOptions &options,
                                       ArrayRef<std::string> libraries = {});
  ~Program();

  /// The address of a public host function, or null.
  void *lookup(StringRef name);

private:
  Program();

  std::unique_ptr<llvm::orc::LLJIT> jit;
  std::vector<void (*)()> exitHandlers;
};

/// Checks that `module` has a `@main` that takes nothing and returns nothing or
/// an `i32`, and makes it public.
LogicalResult prepareMain(ModuleOp module);

} // namespace mlir::kl

#endif
