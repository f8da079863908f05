// The driver: prepares the module, then runs host and device code side by side.

#include "KernelLaunch/Compiler/Compiler.h"

#include "Device/ResourceReport.h"
#include "Host/AttachImages.h"
#include "Host/CachedHostObject.h"
#include "Host/Header.h"
#include "Host/HostCode.h"
#include "Host/SharedLibrary.h"
#include "KernelLaunch/Compiler/Crashes.h"
#include "KernelLaunch/Compiler/Input.h"
#include "KernelLaunch/Compiler/Passes.h"
#include "KernelLaunch/Compiler/Session.h"
#include "KernelLaunch/Compiler/Toolkits.h"
#include "KernelLaunch/Conversion/Passes.h"
#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "KernelLaunch/Simulator/Retarget.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/TargetParser/Host.h"

using namespace mlir;
using namespace mlir::kl;

namespace {
class Compilation {
public:
  Compilation(ModuleOp module, const CompileOptions &options)
      : module(module), options(options), context(module.getContext()) {}

  /// Checks the options, imports, checks and shards. Also does all that must
  /// not happen once threads are running.
  LogicalResult prepare(Executor executor, bool isAheadOfTime,
                        bool singleShard) {
    TimingScope timing = options.time("Import, check and shard");
    target = HostTarget::get(options.chips, options.host, context);
    if (failed(target) || failed(verifyOptions(executor, isAheadOfTime)))
      return failure();
    isSimulated = executor == Executor::Simulator;
    backend = isSimulated ? createSimulatorBackend(options, target->triple,
                                                   isAheadOfTime)
                          : createGPUBackend(options, context);
    if (!backend)
      return failure();
    DialectRegistry registry;
    insertDeviceDialects(registry, options.chips.front()->vendor);
    context->appendDialectRegistry(registry);
    for (StringRef dialect : registry.getDialectNames())
      context->getOrLoadDialect(dialect);
    initializeBackend(target->triple);

    cache = Cache::open(options, executor);
    if (failed(prepareModule(module, options,
                             {backend->showsLocations(), singleShard})))
      return failure();
    if (options.onTemporary)
      options.onTemporary("sharded.mlir",
                          llvm::to_string(*module.getOperation()));
    return success();
  }

  FailureOr<std::string> printDeviceCode(Output output) {
    if (options.chips.size() != 1)
      return fail("device code is printed for one chip at a time");
    SmallVector<gpu::GPUModuleOp> shards = getShards(module);
    if (shards.empty())
      return emitError(module.getLoc(), "there are no kernels to print");
    gpu::GPUModuleOp shard = shards.back();
    if (isPrebuilt(shard))
      return emitError(shard.getLoc(), "a gpu.binary has no code to print");
    FailureOr<DeviceCode> code;
    if (failed(runGuarded(shard, [&] {
          return code = backend->compile(shard, *options.chips.front(), output,
                                         [] {});
        })))
      return failure();
    return std::move(code->text);
  }

  FailureOr<std::string> reportResources() {
    if (options.chips.front()->vendor == Vendor::NVIDIA &&
        findToolkit(Vendor::NVIDIA).assembler.empty())
      return fail("ptxas chooses registers, and was not found; install the "
                  "CUDA toolkit or set CUDA_ROOT to it");
    FailureOr<std::vector<DeviceCode>> codes =
        ImageBuilder(module, *backend, options, cache, Output::Resources)
            .finishCodes();
    if (failed(codes))
      return failure();
    return writeResourceReport(getShards(module), *codes);
  }

  void startImages() {
    if (!options.host.hostOnly)
      builder.emplace(module, *backend, options, cache);
  }

  FailureOr<std::vector<Image>> finishImages() {
    return builder ? builder->finish() : std::vector<Image>();
  }

  /// Runs `finish` on the translated host module.
  FailureOr<std::string>
  compileHost(function_ref<FailureOr<std::string>(CodeGen &)> finish) {
    FailureOr<std::string> result;
    if (failed(runGuarded(module, [&]() -> LogicalResult {
          CodeGen code(module, options);
          if (failed(translateHost(code, *target,
                                   options.hasLineTables || isSimulated)))
            return failure();
          if (isSimulated && options.hasChecks)
            klsim::addHostChecks(code.getModule());
          result = finish(code);
          return result;
        })))
      return failure();
    return result;
  }

  /// For LLVM IR, and for the simulator, whose images are code.
  FailureOr<std::string> compileWithImagesInIR(Output output) {
    return compileHost([&](CodeGen &code) -> FailureOr<std::string> {
      FailureOr<std::vector<Image>> images = finishImages();
      if (failed(images))
        return failure();
      if (isSimulated)
        linkImages(code, *images);
      else
        for (const Image &image : *images)
          defineImage(code.getModule(), image.symbol, image.bytes);
      if (output == Output::HostLLVM)
        return code.print();
      code.getMachine().setOptLevel(llvm::CodeGenOptLevel::Default);
      return code.emit(llvm::CodeGenFileType::ObjectFile);
    });
  }

  /// Host code needs only the images' addresses, so it compiles while they do.
  FailureOr<std::string> compileHostAlone(bool isForLoading) {
    DiagnosticWatch warnings(context);
    std::optional<CachedHostObject> entry;
    if (cache && !isSimulated) {
      TimingScope timing = options.time("Look up host code");
      entry.emplace(*cache, module, options.hasLineTables, isForLoading);
      if (std::optional<std::string> object = entry->load())
        return std::move(*object);
    }
    FailureOr<std::string> object = compileHost([&](CodeGen &code) {
      if (isForLoading)
        defineInitializer(code.getModule());
      if (builder && !isSimulated)
        for (const std::string &symbol : builder->getSymbols())
          defineImage(code.getModule(), symbol, imagePlaceholder);
      chooseWhatToOptimize(code);
      return code.emit(llvm::CodeGenFileType::ObjectFile);
    });
    if (entry && succeeded(object) && !warnings.hasSeenAny())
      entry->store(*object);
    return object;
  }

  /// The host's object, and for the simulator, one for each image.
  FailureOr<std::vector<std::string>> compileObjects(bool isForLoading) {
    FailureOr<std::string> host;
    auto work = [&] { host = compileHostAlone(isForLoading); };
    builder ? builder->runBeside(work) : work();
    if (failed(host))
      return failure();
    FailureOr<std::vector<Image>> images = finishImages();
    if (failed(images))
      return failure();
    std::vector<std::string> objects;
    objects.push_back(std::move(*host));
    if (!isSimulated)
      attachImages(objects.front(), std::move(*images));
    else
      for (Image &image : *images)
        objects.push_back(std::move(image.bytes));
    return objects;
  }

  InFlightDiagnostic fail(const Twine &message) {
    return emitError(UnknownLoc::get(context), message);
  }

  bool isCrossCompiling() const {
    return target->triple.getArch() !=
           llvm::Triple(llvm::sys::getProcessTriple()).getArch();
  }

private:
  LogicalResult verifyOptions(Executor executor, bool isAheadOfTime) {
    if (!isAheadOfTime && isCrossCompiling())
      return fail("code for another host-triple cannot run here");
    if (options.host.relocatable &&
        (!isAheadOfTime || executor != Executor::GPU))
      return fail("rdc objects are for nvcc -dlink; use link-bitcode here");
    if (executor == Executor::Simulator && options.chips.size() != 1)
      return fail("the simulator acts as one chip at a time");
    return success();
  }

  ModuleOp module;
  const CompileOptions &options;
  MLIRContext *context;
  bool isSimulated = false;
  FailureOr<HostTarget> target;
  std::unique_ptr<Backend> backend;
  std::optional<Cache> cache;
  std::optional<ImageBuilder> builder;
};
} // namespace

/// What describes device code is about the GPU's, whatever will run it.
static Executor chooseExecutor(Output output, Executor asked) {
  return isDeviceText(output) || output == Output::Resources ? Executor::GPU
                                                             : asked;
}

FailureOr<std::string> mlir::kl::compile(ModuleOp module,
                                         const CompileOptions &options,
                                         Output output, Executor executor) {
  Vendor vendor = options.chips.front()->vendor;
  bool isText = isDeviceText(output);
  Compilation compilation(module, options);
  if (failed(compilation.prepare(chooseExecutor(output, executor),
                                 /*isAheadOfTime=*/true, isText)))
    return failure();
  if (isText)
    return compilation.printDeviceCode(output);
  if (output == Output::Resources)
    return compilation.reportResources();
  if (output == Output::Header)
    return writeHeader(module, vendor);
  if (output == Output::SharedLibrary && compilation.isCrossCompiling())
    return compilation.fail(
        "a shared library for another host-triple needs that "
        "host's linker; emit an object and link it there");

  compilation.startImages();
  FailureOr<std::string> host;
  if (output == Output::HostLLVM || executor == Executor::Simulator)
    host = compilation.compileWithImagesInIR(output);
  else if (auto objects = compilation.compileObjects(/*isForLoading=*/false);
           succeeded(objects))
    host = std::move(objects->front());
  if (failed(host) || output != Output::SharedLibrary)
    return host;
  llvm::Expected<std::string> library = linkSharedLibrary(
      *host,
      executor == Executor::GPU ? findToolkit(vendor).runtimeLibrary : "");
  if (!library)
    return compilation.fail(llvm::toString(library.takeError()));
  return std::move(*library);
}

FailureOr<std::vector<std::string>>
mlir::kl::compileForLoading(ModuleOp module, const CompileOptions &options,
                            Executor executor) {
  Compilation compilation(module, options);
  if (failed(compilation.prepare(executor, /*isAheadOfTime=*/false,
                                 /*singleShard=*/false)))
    return failure();
  compilation.startImages();
  return compilation.compileObjects(/*isForLoading=*/true);
}

FailureOr<std::string> mlir::kl::compileFile(Session &session, StringRef path,
                                             const CompileOptions &options,
                                             Output output, Executor executor) {
  // Hashing a model would cost memory, and its weights compile as fast anyway.
  constexpr size_t mostHashedBytes = 16 << 20;
  TimingScope reading = options.time("Read");
  std::unique_ptr<llvm::MemoryBuffer> source =
      readInput(path, session.getContext());
  if (!source)
    return failure();
  // A shared library depends on the system's linker too.
  std::optional<Cache> cache;
  if (output != Output::SharedLibrary &&
      source->getBufferSize() <= mostHashedBytes)
    cache = Cache::open(options, chooseExecutor(output, executor));
  Digest key;
  if (cache) {
    key = cache->makeKey("output " + Twine(llvm::to_underlying(output)) +
                             " of " + path,
                         digestOf(source->getBuffer()));
    if (std::optional<Cache::Parts> parts = cache->load(key))
      return std::move(parts->front());
  }
  DiagnosticWatch warnings(session.getContext());
  ModuleOp module = session.load(std::move(source));
  if (!module)
    return failure();
  reading.stop();
  FailureOr<std::string> bytes = compile(module, options, output, executor);
  if (cache && succeeded(bytes) && !warnings.hasSeenAny())
    cache->store(key, StringRef(*bytes));
  return bytes;
}
