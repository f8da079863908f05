// Conversions into and out of the `kl` dialect.

#ifndef KERNELLAUNCH_CONVERSION_PASSES_H
#define KERNELLAUNCH_CONVERSION_PASSES_H

#include "KernelLaunch/Conversion/HostTarget.h"

namespace mlir::kl {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "KernelLaunch/Conversion/Passes.h.inc"

std::unique_ptr<Pass>
createConvertKLToRuntimePass(ArrayRef<std::string> targets,
                             const HostOptions &options);

// The work of the passes, for callers that run it on threads of their own. The
// dialects of the chips' vendor must be inserted and loaded first.

LogicalResult lowerHost(ModuleOp module, const HostTarget &target);

// `statesLanes` adds what the simulator needs to check the masks of warp ops.

void insertNVVMDialects(DialectRegistry &registry);
LogicalResult lowerToNVVM(gpu::GPUModuleOp module, const Chip &chip,
                          bool statesLanes = false);

void insertROCDLDialects(DialectRegistry &registry);
LogicalResult lowerToROCDL(gpu::GPUModuleOp module, const Chip &chip,
                           bool statesLanes = false);

/// The variable that holds all of host code's messages.
constexpr StringLiteral stringsSymbol = "kl.strings";

/// How they name `loc`. NULs pad it to a size that line and column do not
/// change.
std::string describePlace(Location loc);

/// The external symbol by which lowered host code knows the image of `module`.
std::string getImageSymbol(gpu::GPUModuleOp module);

} // namespace mlir::kl

#endif
