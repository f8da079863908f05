#include "KernelLaunch/Compiler/Passes.h"

#include "ImageBuilder.h"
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
    for (auto outline :
         llvm::make_early_inc_range(module.getOps<gpu::GPUModuleOp>()))
      outline.erase();
    if (failed(images))
      return failure();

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

struct LowerOptions : PassPipelineOptions<LowerOptions> {
  ListOption<std::string> targets{
      *this, "target", llvm::cl::desc("Chips of one vendor; sm_90 if absent")};
  Option<Embed> embed{*this, "embed",
                      llvm::cl::desc("What an NVIDIA image holds"),
                      llvm::cl::init(Embed::Default), getEmbedValues()};
  ListOption<std::string> deviceLibraries{
      *this, "link-bitcode",
      llvm::cl::desc(
          "Bitcode files that define what device code only declares")};
  Option<bool> noCache{*this, "no-cache",
                       llvm::cl::desc("Compile everything afresh")};
  Option<bool> noOptimize{
      *this, "no-optimize",
      llvm::cl::desc("Specialise no kernel, and keep every wait")};
  Option<bool> contracts{
      *this, "fp-contract",
      llvm::cl::desc("Let kernels fuse multiplies with adds")};
  Option<bool> isFast{
      *this, "fast-math",
      llvm::cl::desc("Let kernels reorder and approximate float ops")};
  template <typename Value>
  using Flag = Option<Value>;
  HostFlags<Flag> host{*this};
};
} // namespace

void mlir::kl::buildPreparePipeline(OpPassManager &passes,
                                    const Preparation &how) {
  // Import comes first: any other pass might move a `gpu.shuffle`.
  passes.addPass(createConvertGPUToKLPass({.mergesWaits = how.optimizes}));
  passes.addPass(createKLExpandMemsetPass());
  passes.addPass(createKLCheckTargetPass({how.targets}));
  if (how.floats != Floats::Exact)
    passes.addPass(createKLRelaxFloatsPass({how.floats == Floats::Fast}));
  if (how.optimizes)
    passes.addPass(createKLSpecializeKernelsPass({how.keepsLocations}));
  passes.addPass(createKLShardKernelsPass(how.sharding));
}

void mlir::kl::registerKLDialect(DialectRegistry &registry) {
  registry.insert<KLDialect>();
  registerBufferDeallocationModels(registry);
}

void mlir::kl::registerKLPasses() {
  registerKLTransformPasses();
  registerKLConversionPasses();
  registerKLCompilerPasses();
  PassPipelineRegistration<LowerOptions>(
      "kl-lower",
      "Lower host and device code to the LLVM dialect and embedded images",
      [](OpPassManager &passes, const LowerOptions &options) {
        SmallVector<std::string> targets(options.targets.begin(),
                                         options.targets.end());
        HostOptions host = options.host.get();
        buildPreparePipeline(
            passes, {.targets = targets,
                     .optimizes = !options.noOptimize,
                     .floats = chooseFloats(options.contracts, options.isFast),
                     .sharding = {.relocatable = host.relocatable}});
        passes.addPass(createConvertKLToRuntimePass(targets, host));
        passes.addPass(createKLEmbedImagesPass(
            {targets, options.embed,
             llvm::to_vector(ArrayRef<std::string>(options.deviceLibraries)),
             host.relocatable, options.noOptimize, options.noCache}));
      });
}
