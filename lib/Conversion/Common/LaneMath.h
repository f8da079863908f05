// The arithmetic that warp ops stand for.

#ifndef KERNELLAUNCH_LIB_CONVERSION_COMMON_LANEMATH_H
#define KERNELLAUNCH_LIB_CONVERSION_COMMON_LANEMATH_H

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

} // namespace mlir::kl

#endif
