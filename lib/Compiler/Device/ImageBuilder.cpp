#include "ImageBuilder.h"

#include "KernelLaunch/Compiler/Crashes.h"
#include "KernelLaunch/Conversion/Passes.h"
#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"

using namespace mlir;
using namespace mlir::kl;

/// Swaps `shard` for a module of what host lowering reads. Upstream's patterns
/// expect the shard to be in a module still.
static OwningOpRef<ModuleOp> detach(gpu::GPUModuleOp shard) {
  OpBuilder b(shard);
  auto outline = gpu::GPUModuleOp::create(b, shard.getLoc(), shard.getName());
  outline->setDiscardableAttrs(shard->getDiscardableAttrDictionary());
  DeviceSymbols symbols;
  for (Kernel kernel : getKernels(shard)) {
    Operation *signature = kernel->cloneWithoutRegions();
    signature->setAttr(
        attr::staticSharedBytes,
        b.getI64IntegerAttr(symbols.getStaticSharedBytes(kernel)));
    outline.getBody()->push_back(signature);
  }
  for (Operation *variable : getRegisteredVariables(shard))
    outline.getBody()->push_back(variable->clone());
  for (auto function : shard.getOps<FunctionOpInterface>())
    if (function->hasAttr(attr::visible) && !Kernel::from(function))
      outline.getBody()->push_back(function->cloneWithoutRegions());
  shard->remove();
  auto holder = ModuleOp::create(shard.getLoc());
  holder.push_back(shard);
  return holder;
}

ImageBuilder::ImageBuilder(ModuleOp module, const Backend &backend,
                           const CompileOptions &options,
                           const std::optional<Cache> &cache, Output output)
    : backend(backend), options(options), cache(cache), output(output),
      diagnostics(module.getContext()), warnings(module.getContext()) {
  const Chips &chips = options.chips;
  diagnostics.setOrderIDForThread(0);
  for (auto shard : getShards(module)) {
    symbols.push_back(getImageSymbol(shard));
    OwningOpRef<ModuleOp> detached = detach(shard);
    size_t opCount = 0;
    detached->walk([&](Operation *) { ++opCount; });
    for (const Chip *chip : llvm::drop_end(chips))
      jobs.push_back({detached->clone(), chip, jobs.size(), opCount});
    jobs.push_back({std::move(detached), chips.back(), jobs.size(), opCount});
  }
  codes.resize(jobs.size());
  // A long job that started last would leave the other cores idle.
  std::ranges::sort(jobs, std::greater(), &Job::opCount);

  MLIRContext *context = module.getContext();
  if (!context->isMultithreadingEnabled() || isLone())
    return;
  workers.emplace(context->getThreadPool());
  for (size_t count =
           std::min<size_t>(context->getNumThreads() - 1, jobs.size());
       count != 0; --count)
    workers->async([this] { drain(); });
}

ImageBuilder::~ImageBuilder() {
  hasFailed = true;
  workers.reset();
  diagnostics.eraseOrderIDForThread();
}

/// One small shard waits mostly for its assembler. A thread beside that and the
/// caller's would only take a core from it.
bool ImageBuilder::isLone() const {
  constexpr size_t mostOps = 256;
  return jobs.size() == 1 && jobs.front().opCount <= mostOps &&
         backend.waitsForAssembler();
}

void ImageBuilder::runBeside(function_ref<void()> work) {
  auto runOnce = [&] {
    diagnostics.setOrderIDForThread(0);
    if (work)
      std::exchange(work, nullptr)();
  };
  if (isLone())
    drain(runOnce);
  runOnce();
}

FailureOr<DeviceCode> ImageBuilder::compile(gpu::GPUModuleOp shard,
                                            const Chip &chip,
                                            function_ref<void()> meanwhile) {
  if (!cache || isPrebuilt(shard))
    return backend.compile(shard, chip, output, meanwhile);
  TimingScope timing = options.time("Look up device code");
  Digest key = cache->makeKey(Twine(llvm::to_underlying(output)) +
                                  nameOf(chip) + backend.describe(shard),
                              Fingerprinter(backend.showsLocations())(shard));
  if (std::optional<Cache::Parts> parts = cache->load(key))
    return DeviceCode{&chip, std::move((*parts)[0]), std::move((*parts)[1]),
                      static_cast<unsigned>(std::stoul((*parts)[2]))};
  timing.stop();
  FailureOr<DeviceCode> code = backend.compile(shard, chip, output, meanwhile);
  if (succeeded(code) && !warnings.hasSeenAny())
    cache->store(key,
                 {code->binary, code->text, std::to_string(code->ptxVersion)});
  return code;
}

void ImageBuilder::noteProgress() {
  std::scoped_lock lock(progressMutex);
  if (options.onProgress)
    options.onProgress(++doneJobs, jobs.size());
}

void ImageBuilder::drain(function_ref<void()> meanwhile) {
  for (size_t index = nextJob++; index < jobs.size() && !hasFailed;
       index = nextJob++) {
    Job &job = jobs[index];
    diagnostics.setOrderIDForThread(job.place + 1);
    auto shard = cast<gpu::GPUModuleOp>(job.holder->getBody()->front());
    LogicalResult result = runGuarded(shard, [&]() -> LogicalResult {
      FailureOr<DeviceCode> code = compile(shard, *job.chip, meanwhile);
      if (failed(code))
        return failure();
      if (options.onTemporary && !code->binary.empty())
        options.onTemporary(getTemporaryStem(shard, *job.chip) + ".bin",
                            code->binary);
      codes[job.place] = std::move(*code);
      return success();
    });
    if (succeeded(result)) {
      job.holder = nullptr;
      noteProgress();
    } else {
      // A crash may have left it in no state to be destroyed.
      job.holder.release();
      hasFailed = true;
    }
    diagnostics.eraseOrderIDForThread();
  }
}

FailureOr<std::vector<DeviceCode>> ImageBuilder::finishCodes() {
  drain();
  diagnostics.setOrderIDForThread(0);
  workers.reset();
  if (hasFailed)
    return failure();
  return std::move(codes);
}

FailureOr<std::vector<Image>> ImageBuilder::finish() {
  FailureOr<std::vector<DeviceCode>> done = finishCodes();
  if (failed(done))
    return failure();
  std::vector<Image> images;
  size_t chipCount = options.chips.size();
  for (auto [index, symbol] : llvm::enumerate(symbols))
    images.push_back({symbol, backend.link(MutableArrayRef(*done).slice(
                                  index * chipCount, chipCount))});
  return images;
}
