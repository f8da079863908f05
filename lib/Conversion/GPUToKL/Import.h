// The parts of `convert-gpu-to-kl`.

#ifndef KERNELLAUNCH_LIB_CONVERSION_GPUTOKL_IMPORT_H
#define KERNELLAUNCH_LIB_CONVERSION_GPUTOKL_IMPORT_H

#include "KernelLaunch/Dialect/IR/Kernel.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::kl {

/// Turns each `gpu.launch` into a kernel and a `gpu.launch_func`.
LogicalResult outlineLaunches(ModuleOp module);

/// Rewrites launches, memory ops and waits.
LogicalResult importHostOps(ModuleOp module, bool mergesWaits);

/// Drops those of `waits`, all for the default stream, that nothing needs.
void mergeWaits(ModuleOp module, DenseSet<Operation *> waits);

/// Turns each `gpu.binary` into a `gpu.module` that declares its kernels.
LogicalResult importBinaries(ModuleOp module);

/// Rewrites the `async` dialect as code that runs in order.
LogicalResult importAsync(ModuleOp module);

/// Replaces types throughout `module`, in attributes too.
void replaceTypes(ModuleOp module, AttrTypeReplacer &replacer);

LogicalResult importLaneZeroRegion(gpu::WarpExecuteOnLane0Op op);
void importShuffle(gpu::ShuffleOp op);
void importRotate(gpu::RotateOp op);

} // namespace mlir::kl

#endif
