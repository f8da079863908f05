// How C passes a kernel's parameters to its stub. LLVM leaves this to its front
// ends, and only clang has the rules.

#ifndef KERNELLAUNCH_LIB_CONVERSION_KLTORUNTIME_CCALLINGCONVENTION_H
#define KERNELLAUNCH_LIB_CONVERSION_KLTORUNTIME_CCALLINGCONVENTION_H

#include "KernelLaunch/Dialect/IR/KernelABI.h"
#include "llvm/TargetParser/Triple.h"

namespace mlir::kl {

struct CParameter {
  /// The LLVM parameters. The n-th holds the value's bytes from 8n on, unless
  /// the value is in memory.
  SmallVector<Type, 2> types;
  /// The one LLVM parameter is the value's address.
  bool isInMemory = false;
  /// Of the first LLVM parameter.
  DictionaryAttr attributes;
};

/// A vector or complex number is a struct of its elements, and a 16-bit float a
/// struct of its bits, as in CUDA's `float4` and `__half`.
SmallVector<CParameter> classify(ArrayRef<KernelParameter> parameters,
                                 const llvm::Triple &triple);

/// Rounds the size up to the alignment, as C does. `llvm.align` does not.
inline Storage pad(Storage storage) {
  storage.append({0, storage.alignment});
  return storage;
}

} // namespace mlir::kl

#endif
