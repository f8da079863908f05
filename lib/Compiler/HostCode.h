// The host module's way through LLVM.

#ifndef KERNELLAUNCH_LIB_COMPILER_HOSTCODE_H
#define KERNELLAUNCH_LIB_COMPILER_HOSTCODE_H

#include "ImageBuilder.h"

namespace mlir::kl {

/// Lowers and translates the module that `code` was made for.
LogicalResult translateHost(CodeGen &code, const Chips &chips);

/// Gives the images' external symbols their bytes.
void defineImages(llvm::Module &module, std::vector<Image> images);

/// Replaces the lists of constructors and destructors by `initializerSymbol`.
void defineInitializer(llvm::Module &module);

/// Links `object` against the vendor's runtime with the system's C compiler.
llvm::Expected<std::string> linkSharedLibrary(StringRef object, Vendor vendor);

} // namespace mlir::kl

#endif
