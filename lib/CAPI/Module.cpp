#include "KernelLaunch/Compiler/Crashes.h"
#include "KernelLaunch/Compiler/Passes.h"
#include "KernelLaunch/Execution/ForkGuard.h"
#include "KernelLaunch/Execution/Reporting.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/Verifier.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"

#include <mutex>

using namespace mlir;
using namespace mlir::kl;

struct KlModule {
  /// It keeps no threads, since a child process would not have them.
  Session session{/*jobs=*/1};
  ModuleOp op;
  std::mutex mutex;
};

namespace {
/// One call's sole use of a module.
class Use {
public:
  Use(KlModule &module, const KlCallbacks &callbacks)
      : lock(module.mutex), forwarder(module.session, callbacks) {}

private:
  ForkGuard guard;
  std::scoped_lock<std::mutex> lock;
  DiagnosticForwarder forwarder;
};
} // namespace

static KlStatus toStatus(LogicalResult result) {
  return succeeded(result) ? KlSuccess : KlCompileError;
}

KlModule *klModuleParse(KlSource source, const KlCallbacks *callbacks) {
  ForkGuard guard;
  auto module = std::make_unique<KlModule>();
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerAllGPUToLLVMIRTranslations(registry);
  module->session.getContext()->appendDialectRegistry(registry);
  Use use(*module, *callbacks);
  module->op = loadSource(module->session, source);
  return module->op ? module.release() : nullptr;
}

void klModuleDestroy(KlModule *module) { delete module; }

KlStatus klModuleVerify(KlModule *module, const KlCallbacks *callbacks) {
  Use use(*module, *callbacks);
  return toStatus(verify(module->op));
}

static LogicalResult parsePipeline(StringRef pipeline, PassManager &passes) {
  [[maybe_unused]] static const bool isRegistered = [] {
    registerAllPasses();
    registerKLPasses();
    return true;
  }();
  std::string problem;
  llvm::raw_string_ostream errors(problem);
  if (!pipeline.starts_with("builtin.module(")) {
    if (succeeded(parsePassPipeline(pipeline, passes, errors)))
      return success();
  } else if (auto parsed = parsePassPipeline(pipeline, errors);
             succeeded(parsed)) {
    static_cast<OpPassManager &>(passes) = std::move(*parsed);
    return success();
  }
  return emitError(UnknownLoc::get(passes.getContext()),
                   "cannot use the pipeline: " + StringRef(problem).trim());
}

KlStatus klModuleRunPasses(KlModule *module, const char *pipeline,
                           const KlCallbacks *callbacks) {
  Use use(*module, *callbacks);
  MLIRContext *context = module->session.getContext();
  auto passes = PassManager::on<ModuleOp>(context);
  if (failed(parsePipeline(StringRef(pipeline).trim(), passes)))
    return KlCompileError;
  OwningOpRef<ModuleOp> copy = module->op.clone();
  llvm::DefaultThreadPool threads;
  context->setThreadPool(threads);
  bool hasReturned = false;
  LogicalResult result = runGuarded(module->op, [&] {
    LogicalResult ran = passes.run(*copy);
    hasReturned = true;
    return ran;
  });
  context->disableMultithreading();
  if (succeeded(result)) {
    module->op.getBodyRegion().takeBody(copy->getBodyRegion());
    module->op->setAttrs((*copy)->getAttrDictionary());
  }
  // A crash may have left it in no state to be destroyed.
  if (!hasReturned)
    copy.release();
  return toStatus(result);
}

KlStatus klModuleWrite(KlModule *module, KlFormat format,
                       const KlCallbacks *callbacks) {
  Use use(*module, *callbacks);
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  if (format != KlBytecode)
    module->op.print(
        stream, OpPrintingFlags()
                    .enableDebugInfo(format == KlTextWithLocations ||
                                     format == KlGenericTextWithLocations)
                    .printGenericOpForm(format == KlGenericText ||
                                        format == KlGenericTextWithLocations));
  else if (failed(writeBytecodeToFile(module->op, stream)))
    return toStatus(module->op.emitError("cannot be written as bytecode"));
  sendOutput(*callbacks, bytes);
  return KlSuccess;
}
