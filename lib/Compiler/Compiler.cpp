// The driver: prepares the module, then runs host and device code side by side.

#include "KernelLaunch/Compiler/Compiler.h"

#include "Header.h"
#include "HostCode.h"
#include "KernelLaunch/Compiler/Passes.h"
#include "KernelLaunch/Compiler/Toolkits.h"
#include "KernelLaunch/Conversion/Passes.h"
#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "KernelLaunch/Simulator/Retarget.h"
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
    insertHostDialects(registry);
    insertDeviceDialects(registry, options.chips.front()->vendor);
    context->appendDialectRegistry(registry);
    for (StringRef dialect : registry.getDialectNames())
      context->getOrLoadDialect(dialect);
    initializeBackend(target->triple);

    PassManager passes(context);
    passes.enableVerifier(false);
    auto names = llvm::map_to_vector(options.chips, [](const Chip *chip) {
      return std::string(chip->name);
    });
    buildPreparePipeline(passes, names,
                         {singleShard, options.host.relocatable});
    return passes.run(module);
  }

  FailureOr<std::string> printDeviceCode(Output output) {
    if (options.chips.size() != 1)
      return fail("device code is printed for one chip at a time");
    auto shards =
        llvm::filter_to_vector(module.getOps<gpu::GPUModuleOp>(), needsImage);
    if (shards.empty())
      return emitError(module.getLoc(), "there are no kernels to print");
    gpu::GPUModuleOp shard = shards.back();
    if (isPrebuilt(shard))
      return emitError(shard.getLoc(), "a gpu.binary has no code to print");
    CrashGuard guard;
    FailureOr<DeviceCode> code;
    if (failed(runGuarded(shard, [&] {
          return code = backend->compile(shard, *options.chips.front(),
                                         output);
        })))
      return failure();
    return std::move(code->text);
  }

  /// Starts on the images, and runs `finish` on the translated host module.
  FailureOr<std::string>
  compileHost(function_ref<FailureOr<std::string>(CodeGen &)> finish) {
    if (!options.host.hostOnly)
      builder.emplace(module, *backend, options.chips);
    CrashGuard guard;
    FailureOr<std::string> result;
    if (failed(runGuarded(module, [&]() -> LogicalResult {
          CodeGen code(module);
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

  FailureOr<std::vector<Image>> finishImages() {
    return builder ? builder->finish() : std::vector<Image>();
  }

  LogicalResult addImages(CodeGen &code) {
    FailureOr<std::vector<Image>> images = finishImages();
    if (failed(images))
      return failure();
    if (!isSimulated)
      defineImages(code, std::move(*images));
    else
      linkImages(code, *images);
    return success();
  }

  FailureOr<std::string> emitWithImages(CodeGen &code) {
    if (isSimulated) {
      if (failed(addImages(code)))
        return failure();
      code.getMachine().setOptLevel(llvm::CodeGenOptLevel::Default);
      return code.emit(llvm::CodeGenFileType::ObjectFile);
    }
    // Host functions need only the images' addresses, so they compile
    // meanwhile.
    chooseWhatToOptimize(code);
    LogicalResult added = failure();
    FailureOr<std::string> object = code.emit(llvm::CodeGenFileType::ObjectFile,
                                              [&] { added = addImages(code); });
    if (failed(added))
      return failure();
    return object;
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
  std::optional<ImageBuilder> builder;
};
} // namespace

FailureOr<std::string> mlir::kl::compile(ModuleOp module,
                                         const CompileOptions &options,
                                         Output output, Executor executor) {
  Vendor vendor = options.chips.front()->vendor;
  bool isDeviceText =
      output == Output::DeviceLLVM || output == Output::Assembly;
  Compilation compilation(module, options);
  if (failed(compilation.prepare(isDeviceText ? Executor::GPU : executor,
                                 /*isAheadOfTime=*/true, isDeviceText)))
    return failure();
  if (isDeviceText)
    return compilation.printDeviceCode(output);
  if (output == Output::Header)
    return writeHeader(module, vendor);
  if (output == Output::SharedLibrary && compilation.isCrossCompiling())
    return compilation.fail(
        "a shared library for another host-triple needs that "
        "host's linker; emit an object and link it there");

  FailureOr<std::string> host =
      compilation.compileHost([&](CodeGen &code) -> FailureOr<std::string> {
        if (output != Output::HostLLVM)
          return compilation.emitWithImages(code);
        if (failed(compilation.addImages(code)))
          return failure();
        return code.print();
      });
  if (failed(host) || output != Output::SharedLibrary)
    return host;
  llvm::Expected<std::string> library = linkSharedLibrary(
      std::move(*host),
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
  FailureOr<std::string> host = compilation.compileHost([&](CodeGen &code) {
    defineInitializer(code.getModule());
    if (executor == Executor::GPU)
      return compilation.emitWithImages(code);
    chooseWhatToOptimize(code);
    return code.emit(llvm::CodeGenFileType::ObjectFile);
  });
  if (failed(host))
    return failure();
  std::vector<std::string> objects = {std::move(*host)};
  if (executor == Executor::GPU)
    return objects;
  FailureOr<std::vector<Image>> images = compilation.finishImages();
  if (failed(images))
    return failure();
  for (Image &image : *images)
    objects.push_back(std::move(image.bytes));
  return objects;
}
