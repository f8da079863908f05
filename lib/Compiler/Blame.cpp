#include "KernelLaunch/Compiler/Blame.h"

#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/PrettyStackTrace.h"

#include <mutex>

using namespace mlir;
using namespace mlir::kl;

Location mlir::kl::locateByName(Operation *module, StringRef message) {
  // A bare word could be the message's own.
  for (auto function : module->getRegion(0).getOps<FunctionOpInterface>()) {
    std::string name = function.getName().str();
    for (const std::string &form : {"'" + name + "'", "'@" + name + "'",
                                    "function " + name + " ", "(" + name + ")"})
      if (!function.isExternal() && message.contains(form))
        return function.getLoc();
  }
  return module->getLoc();
}

Location mlir::kl::locateFirstUse(Operation *module, StringRef name) {
  std::optional<Location> found;
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    forEachSymbolRef(op, [&](SymbolRefAttr symbol) {
      if (!found && symbol.getRootReference() == name)
        found = op->getLoc();
    });
  });
  return found.value_or(module->getLoc());
}

std::string mlir::kl::describeRunningPass() {
  std::string description;
  llvm::raw_string_ostream text(description);
  if (const void *entry = llvm::SavePrettyStackState())
    static_cast<const llvm::PrettyStackTraceEntry *>(entry)->print(text);
  return description;
}

static thread_local std::string fatalError;

static void recoverFromFatalError(void *, const char *reason, bool) {
  fatalError =
      StringRef(reason).split('\n').first.str() + "\n" + describeRunningPass();
  if (auto *recovery = llvm::CrashRecoveryContext::GetCurrent())
    recovery->HandleExit(1);
  llvm::errs() << "error: " << reason << "\n";
}

static std::mutex guardMutex;
static unsigned guardCount = 0;

CrashGuard::CrashGuard() {
  std::scoped_lock lock(guardMutex);
  if (guardCount++ != 0)
    return;
  llvm::CrashRecoveryContext::Enable();
  llvm::install_fatal_error_handler(recoverFromFatalError);
}

CrashGuard::~CrashGuard() {
  std::scoped_lock lock(guardMutex);
  if (--guardCount != 0)
    return;
  llvm::remove_fatal_error_handler();
  llvm::CrashRecoveryContext::Disable();
}

LogicalResult mlir::kl::runGuarded(Operation *module,
                                   function_ref<LogicalResult()> work) {
  const void *stackState = llvm::SavePrettyStackState();
  LogicalResult result = failure();
  if (llvm::CrashRecoveryContext().RunSafely([&] { result = work(); }))
    return result;
  llvm::RestorePrettyStackState(stackState);
  std::string error = std::exchange(fatalError, {});
  if (error.empty())
    return emitError(module->getLoc(), "LLVM or MLIR crashed on this code");
  return emitError(locateByName(module, error))
         << "LLVM cannot compile this for the target: "
         << StringRef(error).split('\n').first;
}
