#include "KernelLaunch/Execution/Program.h"

#include "KernelLaunch/Compiler/Blame.h"
#include "KernelLaunch/Simulator/Runtime.h"
#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"

#include <dlfcn.h>
#include <set>

using namespace mlir;
using namespace mlir::kl;
namespace orc = llvm::orc;

/// Where `atexit` handlers go while a program starts: they must run before its
/// code is unloaded, which may be long before the process exits.
static thread_local std::vector<void (*)()> *startingHandlers = nullptr;

static int addExitHandler(void (*handler)()) {
  if (!startingHandlers)
    return std::atexit(handler);
  startingHandlers->push_back(handler);
  return 0;
}

namespace {
/// Finds what the program's objects leave undefined.
class Resolver : public orc::DefinitionGenerator {
public:
  Resolver(Executor executor, std::vector<void *> libraries)
      : executor(executor), libraries(std::move(libraries)) {}

  llvm::Error tryToGenerate(orc::LookupState &, orc::LookupKind,
                            orc::JITDylib &library, orc::JITDylibLookupFlags,
                            const orc::SymbolLookupSet &wanted) override {
    orc::SymbolMap found;
    for (const auto &[name, flags] : wanted) {
      if (void *address = find((*name).str()))
        found[name] = orc::ExecutorSymbolDef::fromPtr(
            address, llvm::JITSymbolFlags::Exported);
      else if (flags == orc::SymbolLookupFlags::RequiredSymbol)
        missing.insert((*name).str());
    }
    return found.empty()
               ? llvm::Error::success()
               : library.define(orc::absoluteSymbols(std::move(found)));
  }

  std::set<std::string> missing;

private:
  void *find(const std::string &name) {
    if (name == "atexit")
      return reinterpret_cast<void *>(addExitHandler);
    if (executor == Executor::Simulator)
      if (void *address = klsim::findSymbol(name))
        return address;
    for (void *library : libraries)
      if (void *address = dlsym(library, name.c_str()))
        return address;
    if (void *address = dlsym(RTLD_DEFAULT, name.c_str()))
      return address;
    // Last, since they load all of LLVM's shared library with them.
    for (const char *path : {KL_RUNNER_UTILS_DIR "/libmlir_runner_utils.so",
                             KL_RUNNER_UTILS_DIR "/libmlir_c_runner_utils.so"})
      if (void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL))
        if (void *address = dlsym(library, name.c_str()))
          return address;
    return nullptr;
  }

  Executor executor;
  std::vector<void *> libraries;
};
} // namespace

static llvm::Expected<std::vector<void *>>
openLibraries(const Placement &placement, std::vector<std::string> paths) {
  if (placement.executor == Executor::GPU)
    paths.insert(paths.begin(), placement.runtimeLibrary);
  std::vector<void *> libraries;
  for (const std::string &path : paths) {
    libraries.push_back(dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL));
    if (!libraries.back())
      return llvm::createStringError("cannot load " + Twine(dlerror()));
  }
  return libraries;
}

Program::Program() = default;

std::unique_ptr<Program> Program::load(ModuleOp module,
                                       const Placement &placement,
                                       const CompileOptions &options,
                                       ArrayRef<std::string> libraries) {
  FailureOr<std::vector<std::string>> objects =
      compileForLoading(module, options, placement.executor);
  if (failed(objects))
    return nullptr;
  std::unique_ptr<Program> program =
      link(*objects, placement, libraries, {},
           [&](StringRef symbol, const Twine &message) {
             emitError(symbol.empty() ? UnknownLoc::get(module.getContext())
                                      : locateFirstUse(module, symbol),
                       message);
           });
  if (program)
    program->start();
  return program;
}

std::unique_ptr<Program> Program::link(ArrayRef<std::string> objects,
                                       const Placement &placement,
                                       ArrayRef<std::string> libraries,
                                       ArrayRef<Definition> definitions,
                                       ErrorHandler onError) {
  auto fail = [&](llvm::Error error) {
    onError("", llvm::toString(std::move(error)));
    return nullptr;
  };
  llvm::Expected<std::vector<void *>> opened =
      openLibraries(placement, libraries);
  if (!opened)
    return fail(opened.takeError());

  std::unique_ptr<Program> program(new Program);
  if (llvm::Error error = orc::LLJITBuilder()
                              .setPlatformSetUp(orc::setUpInactivePlatform)
                              .setLinkProcessSymbolsByDefault(false)
                              .create()
                              .moveInto(program->jit))
    return fail(std::move(error));
  orc::LLJIT &jit = *program->jit;
  // The look-up below fails with the same news.
  jit.getExecutionSession().setErrorReporter(llvm::consumeError);
  Resolver &resolver = jit.getMainJITDylib().addGenerator(
      std::make_unique<Resolver>(placement.executor, std::move(*opened)));
  for (const std::string &object : objects)
    if (llvm::Error error =
            jit.addObjectFile(llvm::MemoryBuffer::getMemBufferCopy(object)))
      return fail(std::move(error));
  // Each gives way to the program's own, unless that is weak.
  for (auto [name, address] : definitions)
    llvm::consumeError(jit.getMainJITDylib().define(orc::absoluteSymbols(
        {{jit.mangleAndIntern(name),
          orc::ExecutorSymbolDef::fromPtr(address,
                                          llvm::JITSymbolFlags::Exported)}})));

  llvm::Error error = jit.lookup(initializerSymbol).takeError();
  if (!error)
    return program;
  if (resolver.missing.empty())
    return fail(std::move(error));
  llvm::consumeError(std::move(error));
  for (const std::string &name : resolver.missing)
    onError(name,
            "the program uses '" + name + "', which no loaded library defines");
  return nullptr;
}

void Program::start() {
  auto *initializer = reinterpret_cast<void (*)()>(lookup(initializerSymbol));
  startingHandlers = &exitHandlers;
  initializer();
  startingHandlers = nullptr;
}

void Program::stop() {
  // A constructor that failed did not return to `start`.
  startingHandlers = nullptr;
  while (!exitHandlers.empty()) {
    void (*handler)() = exitHandlers.back();
    exitHandlers.pop_back();
    handler();
  }
}

Program::~Program() { stop(); }

void *Program::lookup(StringRef name) {
  return llvm::expectedToOptional(jit->lookup(name))
      .value_or(orc::ExecutorAddr())
      .toPtr<void *>();
}

LogicalResult mlir::kl::prepareMain(ModuleOp module) {
  auto main = module.lookupSymbol<FunctionOpInterface>("main");
  if (!main || main.isExternal())
    return emitError(module.getLoc(), "there is no function @main to run");
  ArrayRef<Type> results = main.getResultTypes();
  if (main.getNumArguments() != 0 || results.size() > 1 ||
      (results.size() == 1 && !results.front().isInteger(32)))
    return main.emitError(
        "@main must take nothing, and return nothing or an i32");
  main.setPublic();
  return success();
}
