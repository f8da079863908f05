// The parts of `kl-specialize-kernels`.

#ifndef KERNELLAUNCH_LIB_DIALECT_TRANSFORMS_SPECIALIZE_H
#define KERNELLAUNCH_LIB_DIALECT_TRANSFORMS_SPECIALIZE_H

#include "KernelLaunch/Dialect/IR/Kernel.h"

namespace mlir::kl {

/// Marks the buffer arguments that are aligned, only read, or reached by no
/// other argument, in every one of `launches`.
void markBuffers(gpu::GPUFuncOp kernel, ArrayRef<LaunchOp> launches);

} // namespace mlir::kl

#endif
