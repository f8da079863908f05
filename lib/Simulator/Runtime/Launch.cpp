// Checks a launch and deals its blocks out to the cores.

#include "Launch.h"

#include "Scheduler.h"
#include "Workers.h"

#include <algorithm>
#include <atomic>

using namespace mlir::kl;
using namespace klsim;

static bool isWithin(const Dims &sizes, const Dims &limits) {
  return std::ranges::equal(sizes, limits, [](int64_t size, int64_t limit) {
    return size >= 1 && size <= limit;
  });
}

static Dims toDims(const std::array<uint64_t, 3> &sizes) {
  Dims dims;
  std::ranges::copy(sizes, dims.begin());
  return dims;
}

static Status validateShape(const Launch &launch) {
  const Chip &chip = *launch.chip;
  const KernelInfo &kernel = *launch.kernel;
  if (!isWithin(launch.block, chip.maxBlock) ||
      !isWithin(launch.grid, chip.maxGrid) ||
      volume(launch.block) > chip.maxBlockThreads)
    return Status::InvalidConfiguration;
  for (size_t axis = 0; axis < 3; ++axis)
    if (launch.grid[axis] * launch.block[axis] > chip.maxGridThreads)
      return Status::InvalidConfiguration;
  auto threads = static_cast<uint64_t>(volume(launch.block));
  if (threads < kernel.minThreads || threads > kernel.maxThreads ||
      (kernel.requiredBlock[0] != 0 &&
       launch.block != toDims(kernel.requiredBlock)))
    return Status::InvalidValue;
  return Status::Success;
}

static Status validateCluster(Launch &launch, const OptIns &optIns) {
  const Chip &chip = *launch.chip;
  const KernelInfo &kernel = *launch.kernel;
  if (kernel.requiredCluster[0] != 0) {
    if (launch.hasCluster && launch.cluster != toDims(kernel.requiredCluster))
      return Status::InvalidClusterSize;
    launch.cluster = toDims(kernel.requiredCluster);
  } else if (!launch.hasCluster) {
    return Status::Success;
  }
  int64_t limit =
      optIns.largeClusters ? chip.maxClusterBlocks : chip.portableClusterBlocks;
  if (kernel.maxClusterBlocks != 0)
    limit = std::min(limit, static_cast<int64_t>(kernel.maxClusterBlocks));
  int64_t dim = chip.maxClusterDim;
  if (!isWithin(launch.cluster, {dim, dim, dim}) ||
      volume(launch.cluster) > limit)
    return Status::InvalidClusterSize;
  for (size_t axis = 0; axis < 3; ++axis)
    if (launch.grid[axis] % launch.cluster[axis] != 0)
      return Status::InvalidClusterSize;
  return Status::Success;
}

static bool canBeResident(const Launch &launch) {
  constexpr int64_t multiprocessors = 128;
  constexpr int64_t blocksPerMultiprocessor = 32;
  auto shared = static_cast<int64_t>(launch.kernel->staticSharedBytes +
                                     launch.dynamicSharedBytes);
  int64_t resident =
      multiprocessors *
      std::min({blocksPerMultiprocessor,
                launch.chip->residentThreads / volume(launch.block),
                launch.chip->maxSharedBytes / std::max<int64_t>(shared, 1)});
  return isWithin(launch.grid, {resident, resident, resident}) &&
         volume(launch.grid) <= resident;
}

Status klsim::validate(Launch &launch, const OptIns &optIns) {
  if (Status status = validateShape(launch); status != Status::Success)
    return status;
  if (launch.dynamicSharedBytes >
      static_cast<uint64_t>(optIns.dynamicSharedBytes))
    return Status::InvalidValue;
  if (Status status = validateCluster(launch, optIns);
      status != Status::Success)
    return status;
  if (launch.cooperative && !canBeResident(launch))
    return Status::CooperativeLaunchTooLarge;
  return Status::Success;
}

Status klsim::run(const Launch &launch) {
  int64_t clusters = volume(launch.grid) / volume(launch.cluster);
  if (launch.cooperative || clusters == 1)
    return runClusters(launch, 0, clusters);

  // Clusters start in order, as a kernel that waits for earlier blocks expects.
  // Blocks that never wait go in batches, so that cores write apart.
  int64_t batch = launch.kernel->needsFibers
                      ? 1
                      : std::clamp<int64_t>(clusters / 256, 1, 64);
  std::atomic<int64_t> next = 0;
  std::atomic<Status> outcome = Status::Success;
  runOnAllCores([&] {
    for (int64_t first = next.fetch_add(batch); first < clusters;
         first = next.fetch_add(batch))
      for (int64_t cluster = first; cluster < std::min(first + batch, clusters);
           ++cluster) {
        if (outcome.load(std::memory_order_relaxed) != Status::Success)
          return;
        if (Status status = runClusters(launch, cluster, 1);
            status != Status::Success)
          outcome = status;
      }
  });
  return outcome;
}
