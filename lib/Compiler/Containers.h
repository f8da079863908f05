// The containers in which the runtimes take device code.

#ifndef KERNELLAUNCH_LIB_COMPILER_CONTAINERS_H
#define KERNELLAUNCH_LIB_COMPILER_CONTAINERS_H

#include "Backend.h"

namespace mlir::kl {

/// NVIDIA's fat binary, with each binary and PTX text that `codes` have.
std::string writeFatBinary(ArrayRef<DeviceCode> codes, bool isRelocatable);

/// clang's offload bundle of AMD code objects.
std::string writeOffloadBundle(ArrayRef<DeviceCode> codes);

} // namespace mlir::kl

#endif
