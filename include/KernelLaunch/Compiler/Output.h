#ifndef KERNELLAUNCH_COMPILER_OUTPUT_H
#define KERNELLAUNCH_COMPILER_OUTPUT_H

#include "mlir/IR/MLIRContext.h"

namespace mlir::kl {

/// Replaces the file in one step, so a failure leaves the old one as it was.
/// `-` is standard output.
LogicalResult writeOutput(StringRef path, StringRef bytes, MLIRContext *context);

} // namespace mlir::kl

#endif
