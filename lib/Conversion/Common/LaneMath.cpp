#include "LaneMath.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::kl;

ShuffleSource mlir::kl::getShuffleSource(ShuffleMode mode, Int self,
                                         Int operand, Int width) {
  Int last = width - 1;
  Int distance = operand & (last | 31);
  auto orSelf = [&](Int source, Int outOfRange) -> ShuffleSource {
    return {outOfRange.select(self, source), ~outOfRange};
  };
  switch (mode) {
  case ShuffleMode::Idx:
    return {(self & ~last) | (operand & last), self.equals(self)};
  case ShuffleMode::Up:
    return orSelf(self - distance, distance.isAbove(self & last));
  case ShuffleMode::Down:
    return orSelf(self + distance, (self + distance).isAbove(self | last));
  case ShuffleMode::Xor:
    return orSelf(self ^ distance, (self ^ distance).isAbove(self | last));
  }
  llvm_unreachable("unknown shuffle mode");
}

Value mlir::kl::combine(ImplicitLocOpBuilder &b, ReduceKind kind, Value left,
                        Value right) {
  // The two enums have the same words.
  return vector::makeArithReduction(
      b, b.getLoc(), *vector::symbolizeCombiningKind(stringifyEnum(kind)), left,
      right);
}
