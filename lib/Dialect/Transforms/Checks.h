// The parts of `kl-check-target`. Each message gives the value, the limit, the
// chip and a way out.

#ifndef KERNELLAUNCH_LIB_DIALECT_TRANSFORMS_CHECKS_H
#define KERNELLAUNCH_LIB_DIALECT_TRANSFORMS_CHECKS_H

#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"

namespace mlir::kl {

/// Sizes, where they are constant.
using KnownDims = std::array<std::optional<int64_t>, 3>;

inline KnownDims known(const Dims &dims) { return {dims[0], dims[1], dims[2]}; }

LogicalResult checkBlock(const KnownDims &block, const Chip &chip,
                         ErrorEmitter emitError);
/// Checks a block's size against what `kernel` allows.
LogicalResult checkThreadBounds(const KnownDims &block, Kernel kernel,
                                const Chip &chip, ErrorEmitter emitError);
LogicalResult checkGrid(const KnownDims &grid, const KnownDims &block,
                        const Chip &chip, ErrorEmitter emitError);
LogicalResult checkCluster(const KnownDims &cluster, const KnownDims &grid,
                           const Chip &chip, ErrorEmitter emitError);
/// Checks a cluster's size against what `kernel` allows.
LogicalResult checkClusterForKernel(const KnownDims &cluster, Kernel kernel,
                                    const Chip &chip, ErrorEmitter emitError);

/// Reports that `chip` has no clusters.
InFlightDiagnostic reportNoClusters(InFlightDiagnostic error, const Chip &chip);

LogicalResult checkConfiguration(ConfigureOp op, const Chip &chip);
LogicalResult checkLaunch(LaunchOp op, const Chip &chip,
                          DeviceSymbols &symbols);
LogicalResult checkDeviceModule(gpu::GPUModuleOp module, const Chip &chip,
                                DeviceSymbols &symbols);

} // namespace mlir::kl

#endif
