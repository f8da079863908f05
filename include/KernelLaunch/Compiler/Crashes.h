// Survives crashes, as the one owner of the process's handlers for them.

#ifndef KERNELLAUNCH_COMPILER_CRASHES_H
#define KERNELLAUNCH_COMPILER_CRASHES_H

#include "mlir/IR/Operation.h"

namespace mlir::kl {

/// Runs `work` on `module`. LLVM meets IR that a target cannot express with a
/// fatal error, which this turns into a diagnostic, as it does a crash.
LogicalResult runGuarded(Operation *module, function_ref<LogicalResult()> work);

/// Whether `runGuarded` has ever survived a crash, rather than a fatal error.
bool hasRecoveredFromCrash();

/// Gets a signal and its `ucontext_t`. It returns if the trap is not its own.
using TrapHandler = void (*)(int signal, const void *context);

/// Offers every trap of any thread to `handler` first.
void offerTrapsTo(TrapHandler handler);

} // namespace mlir::kl

#endif
