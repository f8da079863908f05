#include "Device/ImageBuilder.h"
#include "KernelLaunch/Compiler/Passes.h"
#include "KernelLaunch/Conversion/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::kl {
#define GEN_PASS_DEF_KLEMBEDIMAGESPASS
#include "KernelLaunch/Compiler/Passes.h.inc"
} // namespace mlir::kl

using namespace mlir;
using namespace mlir::kl;

namespace {
struct EmbedImages : kl::impl::KLEmbedImagesPassBase<EmbedImages> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    const Chip *chip = targets.empty() ? nullptr : findChip(targets[0]);
    insertDeviceDialects(registry, chip ? chip->vendor : Vendor::NVIDIA);
  }

  void runOnOperation() override {
    if (failed(embedAll(getOperation())))
      signalPassFailure();
  }

private:
  LogicalResult embedAll(ModuleOp module) {
    SymbolTable symbols(module);
    for (auto shard : module.getOps<gpu::GPUModuleOp>())
      if (!symbols.lookup<LLVM::GlobalOp>(getImageSymbol(shard)))
        return emitError(shard.getLoc(), "nothing registers this module; run "
                                         "--convert-kl-to-runtime first");
    FailureOr<Chips> chips = parseChips(targets, &getContext());
    if (failed(chips))
      return failure();
    CompileOptions options = {
        .chips = *chips,
        .embed = embed,
        .deviceLibraries = {deviceLibraries.begin(), deviceLibraries.end()},
        .host = {.relocatable = relocatable},
        .optimizes = !noOptimize,
        .usesCache = !noCache};
    std::unique_ptr<Backend> backend = createGPUBackend(options, &getContext());
    std::optional<Cache> cache = Cache::open(options, Executor::GPU);
    if (!backend)
      return failure();
    FailureOr<std::vector<Image>> images =
        ImageBuilder(module, *backend, options, cache).finish();
    eraseOutlines(module);
    if (failed(images))
      return failure();

    spellLargeDataAsBytes(module);
    Builder b(&getContext());
    for (const Image &image : *images) {
      auto global = symbols.lookup<LLVM::GlobalOp>(image.symbol);
      global.setGlobalType(
          LLVM::LLVMArrayType::get(b.getI8Type(), image.bytes.size()));
      global.setValueAttr(b.getStringAttr(image.bytes));
      global.setLinkage(LLVM::Linkage::Internal);
    }
    return success();
  }
};
} // namespace
