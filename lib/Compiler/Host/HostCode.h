// The host module's way through LLVM.

#ifndef KERNELLAUNCH_LIB_COMPILER_HOST_HOSTCODE_H
#define KERNELLAUNCH_LIB_COMPILER_HOST_HOSTCODE_H

#include "Device/ImageBuilder.h"
#include "KernelLaunch/Conversion/HostTarget.h"

namespace mlir::kl {

/// Lowers and translates the module that `code` was made for.
LogicalResult translateHost(CodeGen &code, const HostTarget &target,
                            bool hasLineTables);

/// Has code generation spend its time only on functions that can repay it.
void chooseWhatToOptimize(CodeGen &code);

/// Gives an image's external symbol its bytes.
void defineImage(llvm::Module &module, StringRef symbol, StringRef bytes);

/// Defines the images' symbols from the simulator's bitcode.
void linkImages(CodeGen &code, const std::vector<Image> &images);

/// Replaces the lists of constructors and destructors by `initializerSymbol`.
void defineInitializer(llvm::Module &module);

} // namespace mlir::kl

#endif
