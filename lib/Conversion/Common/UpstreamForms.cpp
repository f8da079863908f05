#include "UpstreamForms.h"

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

DenseI32ArrayAttr mlir::kl::toAttribute(Builder &b, const Dims &dims) {
  return b.getDenseI32ArrayAttr(llvm::to_vector_of<int32_t>(dims));
}

void mlir::kl::setNVVMBounds(Kernel kernel, Operation *function) {
  Builder b(function->getContext());
  LaunchBoundsAttr bounds = kernel.getLaunchBounds();
  auto set = [&](StringRef name, std::optional<int32_t> value) {
    if (value)
      function->setAttr(name, b.getI32IntegerAttr(*value));
  };
  // ptxas refuses a bound beside an exact size, which says more anyway.
  if (std::optional<int32_t> threads = bounds.getMaxThreads();
      threads && !function->hasAttr("nvvm.reqntid"))
    function->setAttr("nvvm.maxntid", toAttribute(b, {*threads, 1, 1}));
  set("nvvm.minctasm", bounds.getMinBlocks());
  set("nvvm.cluster_max_blocks", bounds.getMaxClusterBlocks());
  set("nvvm.maxnreg", bounds.getMaxRegisters());
}
