#ifndef KERNELLAUNCH_LIB_COMPILER_HOST_HEADER_H
#define KERNELLAUNCH_LIB_COMPILER_HOST_HEADER_H

#include "KernelLaunch/Target/Chip.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::kl {

/// Declares the exported kernels and variables of a prepared module, and its
/// public functions, for C, C++, CUDA and HIP.
std::string writeHeader(ModuleOp module, Vendor vendor);

} // namespace mlir::kl

#endif
