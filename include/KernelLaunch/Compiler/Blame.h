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

} // namespace mlir::kl

#endif
