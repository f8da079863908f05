// Attributes with no fields, which `get` refuses since users may not write
// them.

#ifndef KERNELLAUNCH_LIB_DIALECT_IR_EMPTYATTRIBUTES_H
#define KERNELLAUNCH_LIB_DIALECT_IR_EMPTYATTRIBUTES_H

#include "KernelLaunch/Dialect/IR/KLDialect.h"

namespace mlir::kl {

LaunchBoundsAttr getEmptyLaunchBounds(MLIRContext *context);
AMDGPUAttr getEmptyAMDGPUTuning(MLIRContext *context);

} // namespace mlir::kl

#endif
