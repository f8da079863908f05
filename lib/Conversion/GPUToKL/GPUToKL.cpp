#include "Common/LowerToLLVM.h"
#include "Import.h"
#include "KernelLaunch/Conversion/Passes.h"

namespace mlir::kl {
#define GEN_PASS_DEF_CONVERTGPUTOKLPASS
#include "KernelLaunch/Conversion/Passes.h.inc"
} // namespace mlir::kl

using namespace mlir;
using namespace mlir::kl;

void mlir::kl::replaceTypes(ModuleOp module, AttrTypeReplacer &replacer) {
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

namespace {
struct GPUToKL : kl::impl::ConvertGPUToKLPassBase<GPUToKL> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    insertCommonDialects(registry);
  }

  void runOnOperation() override {
    SmallVector<ModuleOp> modules;
    getOperation().walk([&](ModuleOp module) { modules.push_back(module); });
    for (ModuleOp module : modules)
      if (failed(importAsync(module)) || failed(importBinaries(module)) ||
          failed(outlineLaunches(module)) ||
          failed(importHostOps(module, mergesWaits)))
        return signalPassFailure();
    // One that is still in host code stays, for host lowering to name.
    getOperation().walk([&](Operation *op) {
      if (!isa<gpu::ShuffleOp, gpu::RotateOp, gpu::WarpExecuteOnLane0Op>(op) ||
          !op->getParentOfType<gpu::GPUModuleOp>())
        return;
      if (auto shuffle = dyn_cast<gpu::ShuffleOp>(op))
        importShuffle(shuffle);
      else if (auto rotate = dyn_cast<gpu::RotateOp>(op))
        importRotate(rotate);
      else if (failed(
                   importLaneZeroRegion(cast<gpu::WarpExecuteOnLane0Op>(op))))
        signalPassFailure();
    });
  }
};
} // namespace
