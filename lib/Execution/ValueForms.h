#ifndef KERNELLAUNCH_LIB_EXECUTION_VALUEFORMS_H
#define KERNELLAUNCH_LIB_EXECUTION_VALUEFORMS_H

#include "KernelLaunch/Dialect/IR/Storage.h"
#include "KernelLaunch/Execution/Signature.h"

namespace mlir::kl {

/// Nothing for a type that only IR can make a value of.
std::optional<ValueForm> getForm(Type type);

/// The start of a ranked memref's descriptor. Its sizes and strides follow.
struct Descriptor {
  void *allocated;
  void *aligned;
  int64_t offset;

  int64_t *getSizes() { return reinterpret_cast<int64_t *>(this + 1); }
  static constexpr int64_t getBytes(int64_t rank) {
    return 8 * countDescriptorWords(rank);
  }
};

struct UnrankedDescriptor {
  static constexpr int64_t maxRank = 32;

  int64_t rank;
  Descriptor *ranked;
};

} // namespace mlir::kl

#endif
