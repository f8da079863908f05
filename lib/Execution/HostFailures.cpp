#include "HostFailures.h"

#include "KernelLaunch/Compiler/Crashes.h"
#include "KernelLaunch/Simulator/Supervisor.h"

#include <csetjmp>
#include <dlfcn.h>
#include <ucontext.h>

using namespace mlir;
using namespace mlir::kl;

namespace {
struct Exit {
  sigjmp_buf target;
  HostFailure failure;
  /// A signal's handler may not allocate, so its message is written afterwards.
  int trap = 0;
};
} // namespace

/// Of the code that this thread is running.
static thread_local Exit *innermost = nullptr;

void mlir::kl::leaveHostCode() {
  // Another thread or an exit handler is running the code, and has no caller.
  if (!innermost)
    std::abort();
  siglongjmp(innermost->target, 1);
}

static void note(const Twine &message, StringRef location = {}) {
  if (!innermost) {
    llvm::errs() << location << ": error: " << message << "\n";
    return;
  }
  HostFailure &failure = innermost->failure;
  failure.message = message.str();
  auto [rest, column] = location.rsplit(':');
  auto [file, line] = rest.rsplit(':');
  if (!line.getAsInteger(10, failure.place.line) &&
      !column.getAsInteger(10, failure.place.column))
    failure.place.file = file;
}

[[noreturn]] static void onError(const char *operation, const char *kernel,
                                 const char *location, int code,
                                 const char *message) {
  note(operation + (*kernel ? " of '" + std::string(kernel) + "'" : "") +
           " failed: " + message + " (error " + Twine(code) + ")",
       location);
  leaveHostCode();
}

[[noreturn]] static void onAbort() {
  note("host code called abort");
  leaveHostCode();
}

[[noreturn]] static void onExit(int status) {
  note("host code called exit(" + Twine(status) + ")");
  leaveHostCode();
}

ArrayRef<Program::Definition> mlir::kl::getFailureHandlers() {
  static const Program::Definition handlers[] = {
      {"kl_on_error", reinterpret_cast<void *>(onError)},
      {"abort", reinterpret_cast<void *>(onAbort)},
      {"exit", reinterpret_cast<void *>(onExit)}};
  return handlers;
}

//===----------------------------------------------------------------------===//
// Traps
//===----------------------------------------------------------------------===//

/// The program counter and the stack pointer at the trap.
static std::pair<void *, void *> readRegisters(const void *context) {
  const mcontext_t &saved =
      static_cast<const ucontext_t *>(context)->uc_mcontext;
#ifdef __aarch64__
  return {std::bit_cast<void *>(saved.pc), std::bit_cast<void *>(saved.sp)};
#else
  return {std::bit_cast<void *>(saved.gregs[REG_RIP]),
          std::bit_cast<void *>(saved.gregs[REG_RSP])};
#endif
}

static void onTrap(int signal, const void *context) {
  auto [counter, stack] = readRegisters(context);
  klsim::blameRunningKernel(stack, strsignal(signal));
  // A library that traps may hold locks, but compiled code holds none.
  if (Dl_info library; innermost && dladdr(counter, &library) == 0) {
    innermost->trap = signal;
    leaveHostCode();
  }
}

static bool runUntilLeft(Exit &exit, function_ref<void()> code) {
  if (sigsetjmp(exit.target, /*savemask=*/0) != 0)
    return false;
  code();
  return true;
}

std::optional<HostFailure> mlir::kl::runHostCode(function_ref<void()> code) {
  [[maybe_unused]] static const bool catchesTraps =
      (offerTrapsTo(onTrap), true);
  Exit exit;
  Exit *outer = std::exchange(innermost, &exit);
  bool returned = runUntilLeft(exit, code);
  innermost = outer;
  if (returned)
    return std::nullopt;
  if (exit.trap != 0)
    exit.failure.message =
        std::string("host code trapped: ") + strsignal(exit.trap);
  return std::move(exit.failure);
}
