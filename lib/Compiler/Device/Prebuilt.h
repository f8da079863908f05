// Chooses among the objects of a `gpu.binary`.

#ifndef KERNELLAUNCH_LIB_COMPILER_DEVICE_PREBUILT_H
#define KERNELLAUNCH_LIB_COMPILER_DEVICE_PREBUILT_H

#include "KernelLaunch/Dialect/IR/Kernel.h"

namespace mlir::kl {

inline bool isBitcode(gpu::ObjectAttr object) {
  return object.getFormat() == gpu::CompilationTarget::Offload;
}

/// The newest object of `shard` that `chip` can run. Null after an error.
gpu::ObjectAttr findObject(gpu::GPUModuleOp shard, const Chip &chip,
                           bool needsBitcode = false);

} // namespace mlir::kl

#endif
