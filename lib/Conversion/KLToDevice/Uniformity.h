#ifndef KERNELLAUNCH_LIB_CONVERSION_KLTODEVICE_UNIFORMITY_H
#define KERNELLAUNCH_LIB_CONVERSION_KLTODEVICE_UNIFORMITY_H

#include "mlir/IR/Block.h"

namespace mlir::kl {

/// Whether all threads of a block provably run `code` the same number of times.
bool isReachedUniformly(Block *code);

} // namespace mlir::kl

#endif
