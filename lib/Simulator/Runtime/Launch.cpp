// Checks a launch and deals its blocks out to the cores.

#include "Launch.h"

#include "KernelLaunch/Target/Occupancy.h"

#include "KernelChecker.h"
#include "Workers.h"

#include <algorithm>
#include <atomic>
#include <optional>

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
  if (threads > kernel.maxThreads && chip.vendor == Vendor::AMD)
    return Status::LaunchFailure;
  if (threads < kernel.minThreads || threads > kernel.maxThreads ||
      (kernel.requiredBlock[0] != 0 &&
       launch.block != toDims(kernel.requiredBlock)))
    return Status::InvalidValue;
  return Status::Success;
}

static Status validateCluster(Launch &launch, const OptIns &optIns) {
  const Chip &chip = *launch.chip;
  const KernelInfo &kernel = *launch.kernel;
  Status refusal = getRuntimeAPI(chip.vendor).invalidClusterSize;
  if (kernel.requiredCluster[0] != 0) {
    if (launch.hasCluster && launch.cluster != toDims(kernel.requiredCluster))
      return refusal;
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
    return refusal;
  for (size_t axis = 0; axis < 3; ++axis)
    if (launch.grid[axis] % launch.cluster[axis] != 0)
      return refusal;
  return Status::Success;
}

int64_t klsim::getResidentBlocks(const Launch &launch) {
  auto shared = static_cast<int64_t>(launch.kernel->staticSharedBytes +
                                     launch.dynamicSharedBytes);
  return countResidentBlocks(*launch.chip, {.sharedBytes = shared},
                             volume(launch.block));
}

static bool canBeResident(const Launch &launch) {
  int64_t resident = multiprocessors * getResidentBlocks(launch);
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

static Status runClustersOfGrid(const Launch &launch) {
  int64_t clusters = volume(launch.grid) / volume(launch.cluster);
  if (launch.cooperative || clusters == 1)
    return runClusters(launch, 0, clusters);

  // Blocks that never wait go in batches, which saves on setting each up.
  int64_t size =
      launch.runsInTurn() ? std::clamp<int64_t>(clusters / 64, 1, 256) : 1;
  int64_t batches = (clusters + size - 1) / size;
  // A kernel that waits for earlier blocks expects them to start first.
  uint64_t seed = launch.kernel->polls ? 0 : launch.seed;
  auto first = static_cast<int64_t>((seed * 0x9E3779B97F4A7C15 >> 1) % batches);
  bool ascends = seed % 2 == 0;

  std::atomic<int64_t> next = 0;
  std::atomic<Status> outcome = Status::Success;
  auto drain = [&] {
    for (int64_t turn = next++; turn < batches && outcome == Status::Success;
         turn = next++) {
      int64_t start =
          (ascends ? first + turn : first + batches - turn) % batches * size;
      if (Status status =
              runClusters(launch, start, std::min(size, clusters - start));
          status != Status::Success)
        outcome = status;
    }
  };
  // On one core, the same input always gives the same report.
  if (launch.checker)
    drain();
  else
    runOnAllCores(drain);
  return outcome;
}

Status klsim::run(Launch &launch, const Work &work) {
  launch.work = &work;
  std::optional<KernelChecker> checker;
  if (launch.kernel->accessGranule != 0 && areChecksOn)
    launch.checker = &checker.emplace(launch);
  if (!launch.cooperative)
    return runClustersOfGrid(launch);
  // NVIDIA's driver gives its grid barrier two words.
  std::array<uint32_t, 2> workspace = {8, 0};
  launch.gridWorkspace = &workspace;
  BufferPtr buffer = Heap::get().adopt(
      Buffer::Kind::Variable, reinterpret_cast<char *>(&workspace),
      sizeof(workspace), "the grid's workspace");
  Status status = runClustersOfGrid(launch);
  Heap::get().release(buffer, /*lingers=*/false);
  return status;
}
