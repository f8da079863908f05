#include "KernelLaunch/Compiler/Crashes.h"

#include "KernelLaunch/Compiler/Blame.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/PrettyStackTrace.h"

#include <csignal>
#include <mutex>

using namespace mlir;
using namespace mlir::kl;

static constexpr int crashes[] = {SIGABRT, SIGBUS,  SIGFPE,
                                  SIGILL,  SIGSEGV, SIGTRAP};
static std::array<struct sigaction, NSIG> earlierActions;
static std::atomic<TrapHandler> trapHandler = nullptr;
static std::atomic<bool> hasCrashed = false;
static thread_local std::string fatalError;

static void leaveGuardedWork() {
  if (auto *recovery = llvm::CrashRecoveryContext::GetCurrent())
    recovery->HandleExit(EXIT_FAILURE);
}

static void onFatalError(void *, const char *reason, bool) {
  fatalError =
      StringRef(reason).split('\n').first.str() + "\n" + describeRunningPass();
  leaveGuardedWork();
  llvm::errs() << "error: " << reason << "\n";
}

static void onSignal(int signal, siginfo_t *details, void *context) {
  // This may leave by a jump, which would not unblock what was blocked for it.
  pthread_sigmask(SIG_SETMASK, &static_cast<ucontext_t *>(context)->uc_sigmask,
                  nullptr);
  bool isSent = details->si_code <= 0;
  if (TrapHandler handler = trapHandler; handler && !isSent)
    handler(signal, context);
  leaveGuardedWork();
  const struct sigaction &earlier = earlierActions[signal];
  if (earlier.sa_flags & SA_SIGINFO)
    return earlier.sa_sigaction(signal, details, context);
  // A fault happens again on return, and so reaches the earlier handler.
  sigaction(signal, &earlier, nullptr);
  if (isSent || signal == SIGTRAP)
    raise(signal);
}

/// LLVM's own handler would turn recovery off for every thread at the first
/// signal of one that is not compiling, so ours takes its place.
static void installHandlers() {
  static std::once_flag once;
  std::call_once(once, [] {
    for (int signal : crashes)
      sigaction(signal, nullptr, &earlierActions[signal]);
    llvm::CrashRecoveryContext::Enable();
    llvm::install_fatal_error_handler(onFatalError);
    struct sigaction action = {};
    action.sa_sigaction = onSignal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (int signal : crashes)
      sigaction(signal, &action, nullptr);
  });
}

void mlir::kl::offerTrapsTo(TrapHandler handler) {
  installHandlers();
  trapHandler = handler;
}

bool mlir::kl::hasRecoveredFromCrash() { return hasCrashed; }

LogicalResult mlir::kl::runGuarded(Operation *module,
                                   function_ref<LogicalResult()> work) {
  installHandlers();
  const void *stackState = llvm::SavePrettyStackState();
  LogicalResult result = failure();
  if (llvm::CrashRecoveryContext().RunSafely([&] { result = work(); }))
    return result;
  llvm::RestorePrettyStackState(stackState);
  std::string error = std::exchange(fatalError, {});
  if (error.empty()) {
    hasCrashed = true;
    return emitError(module->getLoc(), "LLVM or MLIR crashed on this code");
  }
  return emitError(locateByName(module, error))
         << "LLVM cannot compile this for the target: "
         << StringRef(error).split('\n').first;
}
