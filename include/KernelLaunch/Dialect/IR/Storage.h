// How much memory values and variables take.

#ifndef KERNELLAUNCH_DIALECT_IR_STORAGE_H
#define KERNELLAUNCH_DIALECT_IR_STORAGE_H

#include "KernelLaunch/Dialect/IR/KLDialect.h"

namespace mlir::kl {

struct Storage {
  int64_t bytes = 0;
  int64_t alignment = 1;

  /// Places `field` at the end, as C does, and returns its offset.
  int64_t append(Storage field);
};

/// The size and alignment of a value in memory, the same on hosts and devices.
/// Nothing for a type that has no such form.
std::optional<Storage> getStorage(Type type);

/// For a type that has been checked, or where no size is as good as none.
inline Storage storageOf(Type type) {
  return getStorage(type).value_or(Storage());
}

/// The 64-bit words in the descriptor of a ranked memref.
template <typename Integer>
constexpr Integer countDescriptorWords(Integer rank) {
  return (rank * 2) + 3;
}

/// The storage of an array of `element` with the dims `counts`.
std::optional<Storage> repeat(std::optional<Storage> element,
                              ArrayRef<int64_t> counts);

/// Nothing unless `symbol` is a device variable that the host could write.
std::optional<Storage> getVariableStorage(Operation *symbol);

/// Whether `symbol` is a variable that is declared for another object to
/// define.
bool isExternalVariable(Operation *symbol);

} // namespace mlir::kl

#endif
