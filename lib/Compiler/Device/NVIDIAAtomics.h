#ifndef KERNELLAUNCH_LIB_COMPILER_DEVICE_NVIDIAATOMICS_H
#define KERNELLAUNCH_LIB_COMPILER_DEVICE_NVIDIAATOMICS_H

#include "llvm/IR/Module.h"

namespace mlir::kl {

/// LLVM's back end makes every `atomicrmw` relaxed and of device scope, and
/// may aim an atomic at the stack, which PTX forbids. This rewrites them so
/// that they keep their meaning.
void repairAtomics(llvm::Module &module);

} // namespace mlir::kl

#endif
