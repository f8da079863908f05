#include "Import.h"
#include "KernelLaunch/Conversion/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace mlir::kl {
#define GEN_PASS_DEF_CONVERTGPUTOKLPASS
#include "KernelLaunch/Conversion/Passes.h.inc"
} // namespace mlir::kl

using namespace mlir;
using namespace mlir::kl;

namespace {
struct GPUToKL : kl::impl::ConvertGPUToKLPassBase<GPUToKL> {
  void runOnOperation() override {
    SmallVector<ModuleOp> modules;
    getOperation().walk([&](ModuleOp module) { modules.push_back(module); });
    for (ModuleOp module : modules)
      if (failed(outlineLaunches(module)) || failed(importHostOps(module)))
        return signalPassFailure();
    // One that is still in host code stays, for host lowering to name.
    getOperation().walk([](Operation *op) {
      if (!isa<gpu::ShuffleOp, gpu::RotateOp>(op) ||
          !op->getParentOfType<gpu::GPUModuleOp>())
        return;
      if (auto shuffle = dyn_cast<gpu::ShuffleOp>(op))
        importShuffle(shuffle);
      else
        importRotate(cast<gpu::RotateOp>(op));
    });
  }
};
} // namespace
