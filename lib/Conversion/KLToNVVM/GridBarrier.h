#ifndef KERNELLAUNCH_LIB_CONVERSION_KLTONVVM_GRIDBARRIER_H
#define KERNELLAUNCH_LIB_CONVERSION_KLTONVVM_GRIDBARRIER_H

#include "mlir/IR/Builders.h"

namespace mlir::kl {

void buildGridBarrier(ImplicitLocOpBuilder &b);

} // namespace mlir::kl

#endif
