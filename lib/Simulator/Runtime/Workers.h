#ifndef KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_WORKERS_H
#define KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_WORKERS_H

#include <functional>

namespace klsim {

/// Calls `drain` on this thread, and on each other core that wakes before it
/// returns. Returns once every call has.
void runOnAllCores(const std::function<void()> &drain);

} // namespace klsim

#endif
