// The driver: prepares the module, then runs host and device code side by side.

#include "KernelLaunch/Compiler/Compiler.h"

#include "HostCode.h"
#include "KernelLaunch/Compiler/Passes.h"
#include "KernelLaunch/Conversion/Passes.h"
#include "llvm/TargetParser/Host.h"

using namespace mlir;
using namespace mlir::kl;

/// Also does all that must not happen once threads are running.
static LogicalResult prepare(ModuleOp module, const Chips &chips,
                             bool singleShard) {
  MLIRContext *context = module.getContext();
  DialectRegistry registry;
  insertHostDialects(registry);
  insertDeviceDialects(registry, chips.front()->vendor);
  context->appendDialectRegistry(registry);
  for (StringRef dialect : registry.getDialectNames())
    context->getOrLoadDialect(dialect);
  initializeBackend(llvm::Triple(llvm::sys::getProcessTriple()));

  PassManager passes(context);
  passes.enableVerifier(false);
  buildPreparePipeline(
      passes,
      llvm::map_to_vector(
          chips, [](const Chip *chip) { return std::string(chip->name); }),
      singleShard);
  return passes.run(module);
}

static FailureOr<std::string> compileDeviceText(ModuleOp module,
                                                const Backend &backend,
                                                const Chips &chips,
                                                Output output) {
  if (chips.size() != 1)
    return emitError(UnknownLoc::get(module.getContext()),
                     "device code is printed for one chip at a time");
  auto shards = module.getOps<gpu::GPUModuleOp>();
  if (shards.empty())
    return emitError(module.getLoc(), "there are no kernels to print");
  CrashGuard guard;
  FailureOr<DeviceCode> code;
  if (failed(runGuarded(*shards.begin(), [&] {
        return code = backend.compile(*shards.begin(), *chips.front(), output);
      })))
    return failure();
  return std::move(code->text);
}

/// Runs `finish` on the translated host module while `images` are under way.
static FailureOr<std::string>
compileHost(ModuleOp module, const Chips &chips,
            function_ref<FailureOr<std::string>(CodeGen &)> finish) {
  FailureOr<std::string> result;
  if (failed(runGuarded(module, [&]() -> LogicalResult {
        CodeGen code(module);
        if (failed(translateHost(code, chips)))
          return failure();
        result = finish(code);
        return result;
      })))
    return failure();
  return result;
}

static LogicalResult embedImages(CodeGen &code, ImageBuilder &builder) {
  FailureOr<std::vector<Image>> images = builder.finish();
  if (failed(images))
    return failure();
  defineImages(code.getModule(), std::move(*images));
  return success();
}

/// Host functions need only the images' addresses, so they compile meanwhile.
static FailureOr<std::string> emitWithImages(CodeGen &code,
                                             ImageBuilder &builder) {
  LogicalResult embedded = failure();
  FailureOr<std::string> object =
      code.emit(llvm::CodeGenFileType::ObjectFile,
                [&] { embedded = embedImages(code, builder); });
  if (failed(embedded))
    return failure();
  return object;
}

FailureOr<std::string> mlir::kl::compile(ModuleOp module,
                                         const CompileOptions &options,
                                         Output output) {
  bool isDeviceText =
      output == Output::DeviceLLVM || output == Output::Assembly;
  std::unique_ptr<Backend> backend =
      createGPUBackend(options, module.getContext());
  if (!backend || failed(prepare(module, options.chips, isDeviceText)))
    return failure();
  if (isDeviceText)
    return compileDeviceText(module, *backend, options.chips, output);

  ImageBuilder images(module, *backend, options.chips);
  FailureOr<std::string> host = compileHost(
      module, options.chips, [&](CodeGen &code) -> FailureOr<std::string> {
        if (output != Output::HostLLVM)
          return emitWithImages(code, images);
        if (failed(embedImages(code, images)))
          return failure();
        return code.print();
      });
  if (failed(host) || output != Output::SharedLibrary)
    return host;
  llvm::Expected<std::string> library =
      linkSharedLibrary(*host, options.chips.front()->vendor);
  if (!library)
    return emitError(UnknownLoc::get(module.getContext()),
                     llvm::toString(library.takeError()));
  return std::move(*library);
}

FailureOr<std::vector<std::string>>
mlir::kl::compileForLoading(ModuleOp module, const CompileOptions &options,
                            Executor executor) {
  bool isSimulated = executor == Executor::Simulator;
  std::unique_ptr<Backend> backend =
      isSimulated ? createSimulatorBackend(options.chips.front()->vendor)
                  : createGPUBackend(options, module.getContext());
  if (!backend || failed(prepare(module, options.chips, /*singleShard=*/false)))
    return failure();

  ImageBuilder builder(module, *backend, options.chips);
  FailureOr<std::string> host =
      compileHost(module, options.chips, [&](CodeGen &code) {
        defineInitializer(code.getModule());
        return isSimulated ? code.emit(llvm::CodeGenFileType::ObjectFile)
                           : emitWithImages(code, builder);
      });
  if (failed(host))
    return failure();
  std::vector<std::string> objects = {std::move(*host)};
  if (!isSimulated)
    return objects;
  FailureOr<std::vector<Image>> images = builder.finish();
  if (failed(images))
    return failure();
  for (Image &image : *images)
    objects.push_back(std::move(image.bytes));
  return objects;
}
