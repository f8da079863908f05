#ifndef KERNELLAUNCH_LIB_COMPILER_HOST_SHAREDLIBRARY_H
#define KERNELLAUNCH_LIB_COMPILER_HOST_SHAREDLIBRARY_H

#include "mlir/Support/LLVM.h"
#include "llvm/Support/Error.h"

namespace mlir::kl {

/// Links `object` with the system's C compiler. Without `runtime`, the program
/// that loads the library supplies that.
llvm::Expected<std::string> linkSharedLibrary(StringRef object,
                                              StringRef runtime);

} // namespace mlir::kl

#endif
