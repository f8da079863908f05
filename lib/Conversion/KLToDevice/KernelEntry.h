#ifndef KERNELLAUNCH_LIB_CONVERSION_KLTODEVICE_KERNELENTRY_H
#define KERNELLAUNCH_LIB_CONVERSION_KLTODEVICE_KERNELENTRY_H

#include "DeviceTarget.h"

namespace mlir::kl {

/// Turns `kernel` into an `llvm.func` with the parameters of the kernel ABI and
/// the vendor's attributes. The body keeps its dialects.
LogicalResult lowerKernelEntry(Kernel kernel, const DeviceTarget &target,
                               const LLVMTypeConverter &converter);

} // namespace mlir::kl

#endif
