// `kl` constructs in the terms of upstream's dialects.

#ifndef KERNELLAUNCH_LIB_CONVERSION_COMMON_UPSTREAMFORMS_H
#define KERNELLAUNCH_LIB_CONVERSION_COMMON_UPSTREAMFORMS_H

#include "Int.h"
#include "KernelLaunch/Dialect/IR/Kernel.h"

namespace mlir::kl {

struct ShuffleSource {
  /// The lane to read: the reader itself when the source is out of range.
  Int lane;
  Int inRange;
};

/// The meaning of `kl.shuffle` as arithmetic on the reader's lane number.
ShuffleSource getShuffleSource(ShuffleMode mode, Int self, Int operand,
                               Int width);

/// One step of a reduction.
Value combine(ImplicitLocOpBuilder &b, ReduceKind kind, Value left,
              Value right);

/// Whether `op` is one of upstream's that become `kl` host ops.
inline bool isUpstreamHostOp(Operation *op) {
  return isa<gpu::AsyncOpInterface, gpu::HostRegisterOp, gpu::HostUnregisterOp,
             gpu::SetDefaultDeviceOp>(op);
}

DenseI32ArrayAttr toAttribute(Builder &b, const Dims &dims);

/// Writes the launch bounds of `kernel` on `function` as `nvvm` attributes.
void setNVVMBounds(Kernel kernel, Operation *function);

} // namespace mlir::kl

#endif
