#include "VendorAttributes.h"

using namespace mlir;
using namespace mlir::kl;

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
