#include "KernelLaunch/Dialect/Transforms/Passes.h"

namespace mlir::kl {
#define GEN_PASS_DEF_KLSETKERNELATTRIBUTESPASS
#include "KernelLaunch/Dialect/Transforms/Passes.h.inc"
} // namespace mlir::kl

using namespace mlir;
using namespace mlir::kl;

namespace {
struct SetKernelAttributes
    : kl::impl::KLSetKernelAttributesPassBase<SetKernelAttributes> {
  using Base::Base;

  void runOnOperation() override {
    SmallVector<Kernel> kernels;
    getOperation().walk([&](Operation *op) {
      Kernel kernel = Kernel::from(op);
      if (kernel &&
          (kernelName.empty() || kernel.getSourceName() == kernelName))
        kernels.push_back(kernel);
    });
    if (kernels.empty() && !kernelName.empty()) {
      emitError(getOperation().getLoc())
          << "there is no kernel named '" << kernelName << "'";
      return signalPassFailure();
    }
    for (Kernel kernel : kernels)
      if (failed(setCluster(kernel)) || failed(setBounds(kernel)))
        return signalPassFailure();
  }

private:
  static LogicalResult set(Kernel kernel, StringRef name, Attribute value) {
    if (value)
      kernel->setAttr(name, value);
    return success(value != nullptr);
  }

  LogicalResult setCluster(Kernel kernel) {
    if (nonPortableCluster)
      kernel->setAttr(attr::nonPortableCluster, UnitAttr::get(&getContext()));
    if (clusterDims.empty())
      return success();
    return set(kernel, attr::clusterDims,
               ClusterDimsAttr::getChecked([&] { return kernel->emitError(); },
                                           &getContext(),
                                           ArrayRef<int32_t>(clusterDims)));
  }

  LogicalResult setBounds(Kernel kernel) {
    if (!maxThreads && !minBlocks && !maxClusterBlocks && !maxRegisters)
      return success();
    auto choose = [](int given, std::optional<int32_t> old) {
      return given != 0 ? given : old;
    };
    LaunchBoundsAttr old = kernel.getLaunchBounds();
    return set(kernel, attr::launchBounds,
               LaunchBoundsAttr::getChecked(
                   [&] { return kernel->emitError(); }, &getContext(),
                   choose(maxThreads, old.getMaxThreads()),
                   choose(minBlocks, old.getMinBlocks()),
                   choose(maxClusterBlocks, old.getMaxClusterBlocks()),
                   choose(maxRegisters, old.getMaxRegisters())));
  }
};
} // namespace
