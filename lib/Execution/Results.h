// Reads a host function's results from its frame.

#ifndef KERNELLAUNCH_LIB_EXECUTION_RESULTS_H
#define KERNELLAUNCH_LIB_EXECUTION_RESULTS_H

#include "LoadedProgram.h"

namespace mlir::kl {

/// A memref is the caller's to free, unless it is a view of a global or of one
/// of the arrays whose data is at `arguments`.
void sendResults(const Signature &signature, char *frame,
                 ArrayRef<void *> arguments, const LoadedProgram &loaded,
                 const KlCallbacks &callbacks);

} // namespace mlir::kl

#endif
