#ifndef KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_LAUNCH_H
#define KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_LAUNCH_H

#include "KernelLaunch/Simulator/DeviceABI.h"

namespace klsim {

struct Launch {
  const KernelInfo *kernel = nullptr;
  const Chip *chip = nullptr;
  Dims grid = {};
  Dims block = {};
  Dims cluster = {1, 1, 1};
  bool hasCluster = false;
  bool cooperative = false;
  uint64_t dynamicSharedBytes = 0;
  void **arguments = nullptr;
};

/// What `cudaFuncSetAttribute` has granted a kernel.
struct OptIns {
  int64_t dynamicSharedBytes = 0;
  bool largeClusters = false;
};

/// Refuses what the chip's runtime would, and fills in the kernel's cluster.
Status validate(Launch &launch, const OptIns &optIns);

/// Runs a valid launch to its end on all cores. A failure is the kernel's
/// fault.
Status run(const Launch &launch);

} // namespace klsim

#endif
