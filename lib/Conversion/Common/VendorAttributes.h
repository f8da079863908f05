// A kernel's attributes, as the vendors' dialects write them.

#ifndef KERNELLAUNCH_LIB_CONVERSION_COMMON_VENDORATTRIBUTES_H
#define KERNELLAUNCH_LIB_CONVERSION_COMMON_VENDORATTRIBUTES_H

#include "KernelLaunch/Dialect/IR/Kernel.h"

namespace mlir::kl {

DenseI32ArrayAttr toAttribute(Builder &b, const Dims &dims);

/// Writes the launch bounds of `kernel` on `function` as `nvvm` attributes.
void setNVVMBounds(Kernel kernel, Operation *function);

} // namespace mlir::kl

#endif
