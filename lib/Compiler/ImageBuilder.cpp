#include "ImageBuilder.h"

#include "KernelLaunch/Conversion/Passes.h"
#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"

using namespace mlir;
using namespace mlir::kl;

/// Swaps `shard` for a module of what host lowering reads.
static OwningOpRef<gpu::GPUModuleOp> detach(gpu::GPUModuleOp shard) {
  OpBuilder b(shard);
  auto outline = gpu::GPUModuleOp::create(b, shard.getLoc(), shard.getName());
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
  return shard;
}

ImageBuilder::ImageBuilder(ModuleOp module, const Backend &backend,
                           const Chips &chips)
    : backend(backend), chipCount(chips.size()),
      diagnostics(module.getContext()) {
  diagnostics.setOrderIDForThread(0);
  for (auto shard :
       llvm::filter_to_vector(module.getOps<gpu::GPUModuleOp>(), needsImage)) {
    symbols.push_back(getImageSymbol(shard));
    OwningOpRef<gpu::GPUModuleOp> detached = detach(shard);
    for (const Chip *chip : llvm::drop_end(chips))
      jobs.push_back({shard.clone(), chip});
    jobs.push_back({std::move(detached), chips.back()});
  }
  codes.resize(jobs.size());

  MLIRContext *context = module.getContext();
  if (!context->isMultithreadingEnabled())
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

void ImageBuilder::drain() {
  for (size_t index = nextJob++; index < jobs.size() && !hasFailed;
       index = nextJob++) {
    diagnostics.setOrderIDForThread(index + 1);
    Job &job = jobs[index];
    LogicalResult result = runGuarded(*job.shard, [&]() -> LogicalResult {
      FailureOr<DeviceCode> code =
          backend.compile(*job.shard, *job.chip, Output::Object);
      if (failed(code))
        return failure();
      codes[index] = std::move(*code);
      return success();
    });
    if (succeeded(result)) {
      job.shard = nullptr;
    } else {
      // A crash may have left it in no state to be destroyed.
      job.shard.release();
      hasFailed = true;
    }
    diagnostics.eraseOrderIDForThread();
  }
}

FailureOr<std::vector<Image>> ImageBuilder::finish() {
  drain();
  diagnostics.setOrderIDForThread(0);
  workers.reset();
  if (hasFailed)
    return failure();
  std::vector<Image> images;
  for (auto [index, symbol] : llvm::enumerate(symbols))
    images.push_back({symbol, backend.link(MutableArrayRef(codes).slice(
                                  index * chipCount, chipCount))});
  return images;
}
