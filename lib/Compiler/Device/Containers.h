// The containers in which the runtimes take device code. Each takes the
// bytes out of its `codes`.

#ifndef KERNELLAUNCH_LIB_COMPILER_DEVICE_CONTAINERS_H
#define KERNELLAUNCH_LIB_COMPILER_DEVICE_CONTAINERS_H

#include "Backend.h"

namespace mlir::kl {

/// NVIDIA's fat binary, with each binary and PTX text that `codes` have.
std::string writeFatBinary(MutableArrayRef<DeviceCode> codes,
                           bool isRelocatable);

/// clang's offload bundle of AMD code objects.
std::string writeOffloadBundle(MutableArrayRef<DeviceCode> codes);

} // namespace mlir::kl

#endif
