// Reads what kernels use from their binaries.

#ifndef KERNELLAUNCH_COMPILER_RESOURCES_H
#define KERNELLAUNCH_COMPILER_RESOURCES_H

#include "KernelLaunch/Target/Occupancy.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::kl {

/// By each kernel's name on the device.
using ResourceTable = llvm::StringMap<Resources>;

/// From a cubin or code object. Only `ptxas -v`, in `log`, tells a cubin's
/// spills.
ResourceTable readResources(llvm::StringRef binary, llvm::StringRef log,
                            const Chip &chip);

/// From the first of each kernel's binaries in a host object. Empty if the
/// object holds only PTX.
ResourceTable readEmbeddedResources(llvm::StringRef object, const Chip &chip);

} // namespace mlir::kl

#endif
