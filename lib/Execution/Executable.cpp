// Compiles and loads. Call.cpp calls, and Serialize.cpp saves.

#include "KernelLaunch/Execution/Executable.h"

#include "ContextLoan.h"
#include "KernelLaunch/Compiler/Blame.h"
#include "KernelLaunch/Compiler/Passes.h"
#include "KernelLaunch/Compiler/Resources.h"
#include "KernelLaunch/Compiler/Toolkits.h"
#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "KernelLaunch/Execution/ForkGuard.h"
#include "LoadedProgram.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::kl;

/// The source, read anew for each use, since compiling consumes a module.
class Executable::Parsed {
public:
  Parsed(const Recipe &recipe, const KlCallbacks &callbacks)
      : context(recipe.source), session(/*jobs=*/0, &context.get()),
        forwarder(session, callbacks), diagnostics(&context.get()),
        module(
            loadSource(session, {{recipe.source.data(), recipe.source.size()},
                                 recipe.sourceName.c_str()})) {}

  ~Parsed() {
    if (diagnostics.hasSeenAny())
      context.discard();
  }

  std::vector<Signature> addThunks() {
    return kl::addThunks(module, session.getSources());
  }

private:
  ForkGuard guard;
  ContextLoan context;
  Session session;
  DiagnosticForwarder forwarder;
  DiagnosticWatch diagnostics;

public:
  /// Null after an error.
  ModuleOp module;
};

Executable::Executable(Recipe given)
    : recipe(std::move(given)),
      options{.deviceLibraries = recipe.deviceLibraries,
              .hasLineTables = recipe.hasLineTables,
              .hasChecks = recipe.hasChecks,
              .optimizes = recipe.optimizes,
              .floats = recipe.floats,
              .usesCache = recipe.usesCache} {}

Executable::~Executable() {
  for (LoadedProgram *program : loaded)
    delete program;
}

LogicalResult Executable::chooseChips(MLIRContext *context) {
  if (recipe.targets.empty()) {
    const Chip *gpu = recipe.device == KlSimulator ? nullptr : findGPU(nullptr);
    foundGPU = gpu != nullptr;
    if (gpu)
      recipe.targets.emplace_back(gpu->name);
  }
  FailureOr<Chips> chips = parseChips(recipe.targets, context);
  if (failed(chips))
    return failure();
  options.chips = *chips;
  recipe.targets.clear();
  for (const Chip *chip : options.chips)
    recipe.targets.emplace_back(chip->name);
  targets = llvm::join(recipe.targets, ",");
  return success();
}

bool Executable::hasGPU() const {
  if (std::optional<bool> found = foundGPU)
    return *found;
  const Chip *gpu = findGPU(options.chips.front());
  bool found = gpu && llvm::any_of(options.chips, [&](const Chip *chip) {
                 return canRun(*gpu, *chip);
               });
  foundGPU = found;
  return found;
}

Executor Executable::chooseFirstExecutor(bool hasOwnTargets) const {
  if (recipe.device != KlAnyDevice)
    return recipe.device == KlGPU ? Executor::GPU : Executor::Simulator;
  // The toolkit is asked first: CUDA's driver, once asked, is lost to children.
  bool crossCompiles =
      hasOwnTargets &&
      !findToolkit(options.chips.front()->vendor).deviceLibrary.empty();
  return crossCompiles || hasGPU() ? Executor::GPU : Executor::Simulator;
}

std::unique_ptr<Executable> Executable::create(Recipe recipe,
                                               const KlCallbacks &callbacks) {
  bool hasOwnTargets = !recipe.targets.empty();
  std::unique_ptr<Executable> executable(new Executable(std::move(recipe)));
  Parsed parsed(executable->recipe, callbacks);
  if (!parsed.module ||
      failed(executable->chooseChips(parsed.module.getContext())))
    return nullptr;
  executable->entries = parsed.addThunks();
  if (executable->isBuilt(Executor::GPU) ||
      succeeded(executable->build(
          executable->chooseFirstExecutor(hasOwnTargets), parsed.module)))
    return executable;
  return nullptr;
}

bool Executable::isBuilt(Executor executor) const {
  return executor == Executor::GPU ? !recipe.gpuObject.empty()
                                   : !simulatorObjects.empty();
}

/// The options for what is made for one chip at a time.
static CompileOptions forOldestChip(CompileOptions options) {
  options.chips.resize(1);
  return options;
}

LogicalResult Executable::build(Executor executor, ModuleOp module) {
  bool isForGPU = executor == Executor::GPU;
  FailureOr<std::vector<std::string>> objects = compileForLoading(
      module, isForGPU ? options : forOldestChip(options), executor);
  if (failed(objects))
    return failure();
  if (isForGPU)
    recipe.gpuObject = std::move(objects->front());
  else
    simulatorObjects = std::move(*objects);
  return success();
}

LogicalResult Executable::ensureBuilt(Executor executor,
                                      const KlCallbacks &callbacks) {
  if (isBuilt(executor))
    return success();
  Parsed parsed(recipe, callbacks);
  if (!parsed.module)
    return failure();
  parsed.addThunks();
  return build(executor, parsed.module);
}

KlStatus Executable::load(Executor executor, const KlCallbacks &callbacks) {
  ForkGuard guard;
  std::scoped_lock lock(mutex);
  std::atomic<LoadedProgram *> &slot = loaded[static_cast<size_t>(executor)];
  if (slot)
    return KlSuccess;
  llvm::Expected<Placement> placement =
      choosePlacement(executor, options.chips.front());
  if (!placement)
    return reportError(callbacks, KlRuntimeError, {},
                       llvm::toString(placement.takeError()));
  if (failed(ensureBuilt(executor, callbacks)))
    return KlCompileError;
  std::unique_ptr<Program> program = Program::link(
      executor == Executor::GPU ? ArrayRef(recipe.gpuObject)
                                : ArrayRef(simulatorObjects),
      *placement, recipe.hostLibraries, getFailureHandlers(),
      [&](StringRef symbol, const Twine &message) {
        SourcePlace place;
        if (!symbol.empty())
          place = getPlace(locateFirstUse(Parsed(recipe, {}).module, symbol));
        reportError(callbacks, KlCompileError, place, message);
      });
  if (!program)
    return KlCompileError;
  auto ready = std::make_unique<LoadedProgram>(
      std::move(program), *placement, entries.size(), recipe.hasChecks);
  if (KlStatus status = ready->start(callbacks))
    return status;
  slot = ready.release();
  return KlSuccess;
}

KlStatus Executable::emit(Output output, const KlCallbacks &callbacks) const {
  Parsed parsed(recipe, callbacks);
  if (!parsed.module)
    return KlCompileError;
  FailureOr<std::string> bytes =
      compile(parsed.module,
              isDeviceText(output) ? forOldestChip(options) : options, output);
  if (failed(bytes))
    return KlCompileError;
  sendOutput(callbacks, *bytes);
  return KlSuccess;
}

/// Runs the steps that rename kernels, and sees what each thunk then launches.
static FailureOr<std::vector<KlResources>>
findResources(ModuleOp module, const CompileOptions &options, StringRef object,
              size_t entryCount) {
  if (failed(prepareModule(module, options,
                           {.keepsLocations = options.hasLineTables})))
    return failure();
  ResourceTable table = readEmbeddedResources(object, *options.chips.front());
  DeviceSymbols symbols;
  SymbolTable &thunks = symbols.getTables().getSymbolTable(module);
  std::vector<KlResources> all(entryCount, {.registers = -1});
  for (auto [entry, resources] : llvm::enumerate(all)) {
    auto thunk = thunks.lookup<func::FuncOp>(getThunkName(entry));
    if (!thunk)
      continue;
    for (LaunchOp launch : thunk.getOps<LaunchOp>()) {
      Kernel kernel = Kernel::from(
          symbols.getTables().lookupSymbolIn(module, launch.getKernelAttr()));
      auto found = table.find(kernel.getName());
      resources =
          found != table.end()
              ? KlResources{found->second.registers, found->second.sharedBytes}
              : KlResources{-1, symbols.getStaticSharedBytes(kernel)};
    }
  }
  return all;
}

KlStatus Executable::getResources(size_t entry, KlResources &result,
                                  const KlCallbacks &callbacks) {
  ForkGuard guard;
  std::scoped_lock lock(mutex);
  if (resources.empty()) {
    if (failed(ensureBuilt(Executor::GPU, callbacks)))
      return KlCompileError;
    Parsed parsed(recipe, callbacks);
    parsed.addThunks();
    FailureOr<std::vector<KlResources>> found =
        findResources(parsed.module, options, recipe.gpuObject, entries.size());
    if (failed(found))
      return KlCompileError;
    resources = std::move(*found);
  }
  result = resources[entry];
  return KlSuccess;
}
