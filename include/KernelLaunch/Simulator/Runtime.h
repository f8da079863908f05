// The simulator's stand-in for libcudart and libamdhip64.

#ifndef KERNELLAUNCH_SIMULATOR_RUNTIME_H
#define KERNELLAUNCH_SIMULATOR_RUNTIME_H

#include <cstdint>
#include <string_view>

namespace klsim {

constexpr unsigned maxDevices = 16;

struct Settings {
  /// Prints each runtime call on standard error.
  bool trace = false;
  /// Any but 0 runs blocks and threads in another order.
  uint64_t seed = 0;
  unsigned devices = 1;
};

/// Takes the place of `KL_SIM_TRACE`, `KL_SIM_SEED` and `KL_SIM_DEVICES`. Call
/// it before any runtime call.
void configure(const Settings &settings);

/// The address of a runtime call, such as `cudaLaunchKernel`, or null. Only
/// libKLSimulator exports them, so a process that links the simulator
/// statically can load a real runtime too.
void *findSymbol(std::string_view name);

} // namespace klsim

#endif
