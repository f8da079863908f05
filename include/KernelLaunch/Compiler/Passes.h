// The pipelines, which `kl-opt` and the compiler share.

#ifndef KERNELLAUNCH_COMPILER_PASSES_H
#define KERNELLAUNCH_COMPILER_PASSES_H

#include "KernelLaunch/Compiler/Options.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::kl {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "KernelLaunch/Compiler/Passes.h.inc"

struct Preparation {
  /// Whether reports or line tables will show the locations in kernels.
  bool keepsLocations = false;
  bool singleShard = false;
};

/// Imports, checks, specialises and shards: everything before host and device
/// code part.
LogicalResult prepareModule(ModuleOp module, const CompileOptions &options,
                            Preparation how);

/// Registers the `kl` dialect and what upstream's passes need to know of it.
void registerKLDialect(DialectRegistry &registry);

/// Registers all of our passes, and `kl-lower`.
void registerKLPasses();

} // namespace mlir::kl

#endif
