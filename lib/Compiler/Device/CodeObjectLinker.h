// Runs lld in this process, and keeps it from disturbing the rest.

#ifndef KERNELLAUNCH_LIB_COMPILER_DEVICE_CODEOBJECTLINKER_H
#define KERNELLAUNCH_LIB_COMPILER_DEVICE_CODEOBJECTLINKER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace mlir::kl {

/// Links the AMD object file `from` into the code object `to`.
llvm::Error linkCodeObject(llvm::StringRef from, llvm::StringRef to);

} // namespace mlir::kl

#endif
