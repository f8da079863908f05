#ifndef KERNELLAUNCH_COMPILER_OUTPUTFILE_H
#define KERNELLAUNCH_COMPILER_OUTPUTFILE_H

#include "mlir/IR/MLIRContext.h"

#include <csignal>

namespace mlir::kl {

/// Makes a write beyond the limit on file size fail, rather than end the
/// process. LLVM's handlers would undo ignoring the signal.
inline void blockFileSizeSignal() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGXFSZ);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
}

/// Replaces the file in one step, so a failure leaves the old one as it was.
/// `-` is standard output.
LogicalResult writeOutput(StringRef path, StringRef bytes,
                          MLIRContext *context);

} // namespace mlir::kl

#endif
