#include "KernelLaunch/Compiler/Passes.h"

#include "KernelLaunch/Compiler/CodeFlags.h"
#include "KernelLaunch/Conversion/Passes.h"

using namespace mlir;
using namespace mlir::kl;

namespace {
struct LowerOptions : PassPipelineOptions<LowerOptions> {
  ListOption<std::string> targets{
      *this, "target", llvm::cl::desc("Chips of one vendor; sm_90 if absent")};
  Option<Embed> embed{*this, "embed",
                      llvm::cl::desc("What an NVIDIA image holds"),
                      llvm::cl::init(Embed::Default), getEmbedValues()};
  template <typename Value>
  using Flag = Option<Value>;
  template <typename Value>
  using List = ListOption<Value>;
  CodeFlags<Flag, List> code{*this};
};
} // namespace

static void buildPreparePipeline(OpPassManager &passes,
                                 const SmallVector<std::string> &targets,
                                 const CompileOptions &options,
                                 Preparation how) {
  // Import comes first: any other pass might move a `gpu.shuffle`.
  passes.addPass(createConvertGPUToKLPass({.mergesWaits = options.optimizes}));
  passes.addPass(createKLExpandMemsetPass());
  passes.addPass(createKLCheckTargetPass({targets}));
  if (options.floats != Floats::Exact)
    passes.addPass(createKLRelaxFloatsPass({options.floats == Floats::Fast}));
  if (options.optimizes)
    passes.addPass(createKLSpecializeKernelsPass({how.keepsLocations}));
  passes.addPass(
      createKLShardKernelsPass({how.singleShard, options.host.relocatable}));
}

LogicalResult mlir::kl::prepareModule(ModuleOp module,
                                      const CompileOptions &options,
                                      Preparation how) {
  SmallVector<std::string> targets;
  for (const Chip *chip : options.chips)
    targets.emplace_back(chip->name);
  PassManager passes(module.getContext());
  passes.enableVerifier(false);
  buildPreparePipeline(passes, targets, options, how);
  return passes.run(module);
}

static void buildLowerPipeline(OpPassManager &passes,
                               const LowerOptions &flags) {
  SmallVector<std::string> targets(flags.targets.begin(), flags.targets.end());
  CompileOptions options = flags.code.get();
  buildPreparePipeline(passes, targets, options, {});
  passes.addPass(createConvertKLToRuntimePass(targets, options.host));
  passes.addPass(createKLEmbedImagesPass(
      {targets, flags.embed, llvm::to_vector(options.deviceLibraries),
       options.host.relocatable, !options.optimizes, !options.usesCache}));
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
      buildLowerPipeline);
}
