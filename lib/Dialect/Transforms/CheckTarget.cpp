#include "Checks.h"
#include "KernelLaunch/Dialect/Transforms/Passes.h"

namespace mlir::kl {
#define GEN_PASS_DEF_KLCHECKTARGETPASS
#include "KernelLaunch/Dialect/Transforms/Passes.h.inc"
} // namespace mlir::kl

using namespace mlir;
using namespace mlir::kl;

namespace {
struct CheckTarget : kl::impl::KLCheckTargetPassBase<CheckTarget> {
  using Base::Base;

  void runOnOperation() override {
    markAllAnalysesPreserved();
    FailureOr<Chips> chips = parseChips(targets, &getContext());
    if (failed(chips) || failed(checkLimits(getOperation())))
      return signalPassFailure();

    SmallVector<ConfigureOp> configurations;
    SmallVector<gpu::GPUModuleOp> modules;
    SmallVector<LaunchOp> launches;
    getOperation().walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (auto module = dyn_cast<gpu::GPUModuleOp>(op)) {
        modules.push_back(module);
        return WalkResult::skip();
      }
      if (auto configuration = dyn_cast<ConfigureOp>(op))
        configurations.push_back(configuration);
      if (auto launch = dyn_cast<LaunchOp>(op))
        launches.push_back(launch);
      return WalkResult::advance();
    });

    // Each stage trusts the ones before it, and would repeat their errors.
    DeviceSymbols symbols;
    auto passes = [&](auto &ops, auto check) {
      bool ok = true;
      for (auto op : ops)
        ok &= llvm::all_of(*chips, [&](const Chip *chip) {
          return succeeded(check(op, *chip));
        });
      return ok;
    };
    auto withSymbols = [&](auto check) {
      return [&symbols, check](auto op, const Chip &chip) {
        return check(op, chip, symbols);
      };
    };
    if (!passes(configurations, checkConfiguration) ||
        !passes(modules, withSymbols(checkDeviceModule)) ||
        !passes(launches, withSymbols(checkLaunch)))
      signalPassFailure();
  }
};
} // namespace
