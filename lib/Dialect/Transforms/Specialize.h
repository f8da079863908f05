// The parts of `kl-specialize-kernels`.

#ifndef KERNELLAUNCH_LIB_DIALECT_TRANSFORMS_SPECIALIZE_H
#define KERNELLAUNCH_LIB_DIALECT_TRANSFORMS_SPECIALIZE_H

#include "KernelLaunch/Dialect/IR/Kernel.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace mlir::kl {

inline Value skipCasts(Value buffer) {
  while (auto cast = buffer.getDefiningOp<memref::CastOp>())
    buffer = cast.getSource();
  return buffer;
}

/// Marks the buffer arguments that are aligned, or reached by no other
/// argument, in every one of `launches`.
void markBuffers(gpu::GPUFuncOp kernel, ArrayRef<LaunchOp> launches);

} // namespace mlir::kl

#endif
