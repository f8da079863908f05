#ifndef KERNELLAUNCH_LIB_DIALECT_TRANSFORMS_DEVICENAMES_H
#define KERNELLAUNCH_LIB_DIALECT_TRANSFORMS_DEVICENAMES_H

#include "KernelLaunch/Dialect/IR/Kernel.h"

namespace mlir::kl {

/// Whether `symbol` is a function that is defined outside the input.
bool isExternalFunction(Operation *symbol);

/// Renames what `modules` define, so that every assembler accepts the names and
/// none clashes across modules. An exported symbol gets its C name, and other
/// kernels and variables that leave their image get `suffix`. Updates uses in
/// device code, but not in host code.
void legalizeDeviceNames(ArrayRef<gpu::GPUModuleOp> modules, StringRef suffix);

/// Updates the references within `module`.
void renameUses(Operation *module,
                const DenseMap<StringAttr, StringAttr> &newNames);

} // namespace mlir::kl

#endif
