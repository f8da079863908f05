// Checks block, grid and cluster sizes, wherever the IR states them.

#include "Checks.h"

using namespace mlir;
using namespace mlir::kl;

static constexpr StringLiteral axes[] = {"x", "y", "z"};

/// The least that the product of `dims` can be.
static int64_t getMinimumVolume(const KnownDims &dims) {
  uint64_t product = 1;
  for (std::optional<int64_t> size : dims)
    product = llvm::SaturatingMultiply<uint64_t>(product, size.value_or(1));
  return static_cast<int64_t>(std::min<uint64_t>(product, INT64_MAX));
}

static LogicalResult checkEachDim(StringRef what, const KnownDims &dims,
                                  int64_t minimum, const Dims &maximum,
                                  const Chip &chip, StringRef wayOut,
                                  ErrorEmitter emitError) {
  for (auto [axis, size, limit] : llvm::zip_equal(axes, dims, maximum)) {
    if (size && *size < minimum)
      return emitError() << what << " " << axis << " is " << *size
                         << ", but must be at least " << minimum;
    if (size && *size > limit)
      return emitError() << what << " " << axis << " is " << *size
                         << ", above the limit of " << limit << " on "
                         << nameOf(chip) << "; " << wayOut;
  }
  return success();
}

LogicalResult mlir::kl::checkBlock(const KnownDims &block, const Chip &chip,
                                   ErrorEmitter emitError) {
  StringRef wayOut = "use smaller blocks and a larger grid";
  if (failed(checkEachDim("block", block, 1, chip.maxBlock, chip, wayOut,
                          emitError)))
    return failure();
  if (int64_t threads = getMinimumVolume(block); threads > chip.maxBlockThreads)
    return emitError() << "a block of " << threads
                       << " threads is above the limit of "
                       << chip.maxBlockThreads << " on " << nameOf(chip) << "; "
                       << wayOut;
  return success();
}

LogicalResult mlir::kl::checkThreadBounds(const KnownDims &block, Kernel kernel,
                                          const Chip &chip,
                                          ErrorEmitter emitError) {
  auto [fewest, most] = kernel.getThreadRange(chip);
  int64_t threads = getMinimumVolume(block);
  if (threads > most)
    return emitError() << "a block of " << threads
                       << " threads is above the kernel's bound of " << most
                       << " on " << nameOf(chip)
                       << "; raise the bound or use a smaller block";
  if (threads < fewest && !llvm::is_contained(block, std::nullopt))
    return emitError() << "a block of " << threads
                       << " threads is below the kernel's minimum of " << fewest
                       << " on " << nameOf(chip)
                       << "; lower the minimum or use a larger block";
  return success();
}

LogicalResult mlir::kl::checkGrid(const KnownDims &grid, const KnownDims &block,
                                  const Chip &chip, ErrorEmitter emitError) {
  StringRef wayOut = "move blocks to another dim, or loop in the kernel";
  if (failed(
          checkEachDim("grid", grid, 0, chip.maxGrid, chip, wayOut, emitError)))
    return failure();
  for (auto [axis, blocks, threads] : llvm::zip_equal(axes, grid, block))
    if (int64_t total = blocks.value_or(0) * threads.value_or(1);
        total > chip.maxGridThreads)
      return emitError() << "the grid has " << total << " threads in " << axis
                         << ", above the limit of " << chip.maxGridThreads
                         << " on " << nameOf(chip) << "; " << wayOut;
  return success();
}

InFlightDiagnostic mlir::kl::reportNoClusters(InFlightDiagnostic error,
                                              const Chip &chip) {
  error << nameOf(chip) << " has no clusters; target "
        << (chip.vendor == Vendor::NVIDIA ? "sm_90 or later" : "gfx1250")
        << ", or do without them";
  return error;
}

LogicalResult mlir::kl::checkCluster(const KnownDims &cluster,
                                     const KnownDims &grid, const Chip &chip,
                                     ErrorEmitter emitError) {
  if (!chip.has(Feature::Clusters))
    return reportNoClusters(emitError(), chip);
  StringRef wayOut = "use a smaller cluster";
  Dims limit = {chip.maxClusterDim, chip.maxClusterDim, chip.maxClusterDim};
  if (failed(
          checkEachDim("cluster", cluster, 1, limit, chip, wayOut, emitError)))
    return failure();
  if (int64_t blocks = getMinimumVolume(cluster);
      blocks > chip.maxClusterBlocks)
    return emitError() << "a cluster of " << blocks
                       << " blocks is above the limit of "
                       << chip.maxClusterBlocks << " on " << nameOf(chip)
                       << "; " << wayOut;
  for (auto [axis, size, blocks] : llvm::zip_equal(axes, cluster, grid))
    if (size && blocks && *blocks % *size != 0)
      return emitError() << "cluster " << axis << " is " << *size
                         << ", which does not divide the grid's " << *blocks
                         << "; round the grid up to a multiple of " << *size;
  return success();
}

LogicalResult mlir::kl::checkClusterForKernel(const KnownDims &cluster,
                                              Kernel kernel, const Chip &chip,
                                              ErrorEmitter emitError) {
  int64_t blocks = getMinimumVolume(cluster);
  if (kernel.forbidsCluster())
    return emitError() << "the launch has a cluster, but the kernel is marked "
                       << attr::noCluster << "; drop one of them";
  if (blocks > chip.portableClusterBlocks && !kernel.allowsNonPortableCluster())
    return emitError() << "a cluster of " << blocks
                       << " blocks is above the portable limit of "
                       << chip.portableClusterBlocks << " on " << nameOf(chip)
                       << "; mark the kernel " << attr::nonPortableCluster
                       << " to allow " << chip.maxClusterBlocks;
  if (std::optional<int32_t> most =
          kernel.getLaunchBounds().getMaxClusterBlocks();
      most && blocks > *most)
    return emitError() << "a cluster of " << blocks
                       << " blocks is above the kernel's max_cluster_blocks of "
                       << *most << "; raise the bound or use a smaller cluster";
  return success();
}
