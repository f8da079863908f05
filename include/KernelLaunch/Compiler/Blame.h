// Finds the place in the IR for a failure that later tools report by name.

#ifndef KERNELLAUNCH_COMPILER_BLAME_H
#define KERNELLAUNCH_COMPILER_BLAME_H

#include "mlir/IR/Operation.h"

namespace mlir::kl {

/// The function of `module` that `message` names, or else the module.
Location locateByName(Operation *module, StringRef message);

/// The first op in `module` that refers to `name`, or else the module.
Location locateFirstUse(Operation *module, StringRef name);

/// What the LLVM pass on this thread is working on, for `locateByName`.
std::string describeRunningPass();

/// Notes diagnostics while it exists, and passes them on.
class DiagnosticWatch {
public:
  explicit DiagnosticWatch(MLIRContext *context)
      : handler(context, [this](Diagnostic &) {
          hasSeen = true;
          return failure();
        }) {}

  bool hasSeenAny() const { return hasSeen; }

private:
  std::atomic<bool> hasSeen = false;
  ScopedDiagnosticHandler handler;
};

/// While one exists, `runGuarded` survives LLVM's fatal errors and crashes. It
/// owns the process's handlers for them until then.
class CrashGuard {
public:
  CrashGuard();
  CrashGuard(const CrashGuard &) = delete;
  CrashGuard &operator=(const CrashGuard &) = delete;
  ~CrashGuard();
};

/// Runs `work` on `module`. LLVM meets IR that a target cannot express with a
/// fatal error, which this turns into a diagnostic.
LogicalResult runGuarded(Operation *module, function_ref<LogicalResult()> work);

} // namespace mlir::kl

#endif
