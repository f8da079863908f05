#ifndef KERNELLAUNCH_LIB_EXECUTION_RESOURCES_H
#define KERNELLAUNCH_LIB_EXECUTION_RESOURCES_H

#include "KernelLaunch-c/KernelLaunch.h"
#include "KernelLaunch/Target/Chip.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::kl {

/// What each kernel uses, by its name on the device, as the first of its
/// binaries in a host object says. Empty if the object holds only PTX.
llvm::StringMap<KlResources> readResources(llvm::StringRef object,
                                           const Chip &chip);

} // namespace mlir::kl

#endif
