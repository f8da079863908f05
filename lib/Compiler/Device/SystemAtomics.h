#ifndef KERNELLAUNCH_LIB_COMPILER_DEVICE_SYSTEMATOMICS_H
#define KERNELLAUNCH_LIB_COMPILER_DEVICE_SYSTEMATOMICS_H

#include "llvm/IR/Module.h"

namespace mlir::kl {

/// LLVM gives every `atomicrmw` on NVIDIA the device's scope. This keeps the
/// system's, for memory that the host or another GPU updates too.
void keepSystemScope(llvm::Module &module);

} // namespace mlir::kl

#endif
