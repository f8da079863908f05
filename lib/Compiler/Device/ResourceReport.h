#ifndef KERNELLAUNCH_LIB_COMPILER_DEVICE_RESOURCEREPORT_H
#define KERNELLAUNCH_LIB_COMPILER_DEVICE_RESOURCEREPORT_H

#include "Backend.h"

namespace mlir::kl {

/// A table with a row for each kernel of `shards` on each chip. `codes` has
/// each shard's for all chips in turn.
std::string writeResourceReport(ArrayRef<gpu::GPUModuleOp> shards,
                                ArrayRef<DeviceCode> codes);

} // namespace mlir::kl

#endif
