#ifndef KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_LAUNCH_H
#define KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_LAUNCH_H

#include "KernelLaunch/Simulator/DeviceABI.h"

#include <vector>

namespace klsim {

class KernelChecker;
struct Work;

/// A simulated device is about as large as a data-centre GPU.
constexpr int64_t multiprocessors = 128;

struct Launch {
  const KernelInfo *kernel = nullptr;
  const Chip *chip = nullptr;
  Dims grid = {};
  Dims block = {};
  Dims cluster = {1, 1, 1};
  bool hasCluster = false;
  bool cooperative = false;
  uint64_t dynamicSharedBytes = 0;
  /// Laid out as `kernel->parameters` says.
  std::vector<char> parameters;
  uint64_t seed = 0;

  // Set while it runs.
  const Work *work = nullptr;
  KernelChecker *checker = nullptr;
  void *gridWorkspace = nullptr;

  /// Whether its blocks never wait, so that one fiber can run many in turn.
  bool runsInTurn() const {
    return !kernel->needsFibers && mlir::kl::volume(cluster) == 1;
  }
};

/// What `cudaFuncSetAttribute` has granted a kernel.
struct OptIns {
  int64_t dynamicSharedBytes = 0;
  bool largeClusters = false;
};

/// Refuses what the chip's runtime would, and fills in the kernel's cluster.
Status validate(Launch &launch, const OptIns &optIns);

/// The blocks of the launch's shape that one multiprocessor holds at once.
int64_t getResidentBlocks(const Launch &launch);

/// Runs a valid launch to its end. A failure is the kernel's fault.
Status run(Launch &launch, const Work &work);

} // namespace klsim

#endif
