#ifndef KERNELLAUNCH_LIB_DIALECT_TRANSFORMS_DEVICENAMES_H
#define KERNELLAUNCH_LIB_DIALECT_TRANSFORMS_DEVICENAMES_H

#include "KernelLaunch/Dialect/IR/Kernel.h"

namespace mlir::kl {

/// Whether `symbol` is a function that is defined outside the input.
bool isExternalFunction(Operation *symbol);

/// Renames what `modules` define, so that every assembler accepts the names and
/// none clashes across modules. Updates uses in device code, but not launches.
void legalizeDeviceNames(ArrayRef<gpu::GPUModuleOp> modules);

} // namespace mlir::kl

#endif
