// The simulator's stand-in for libcudart and libamdhip64.

#ifndef KERNELLAUNCH_SIMULATOR_RUNTIME_H
#define KERNELLAUNCH_SIMULATOR_RUNTIME_H

#include <string_view>

namespace klsim {

/// The address of a runtime call, such as `cudaLaunchKernel`, or of an
/// emulation that retargeted code calls. Null for any other name. The process
/// exports neither, so they cannot clash with a real runtime that is also
/// loaded.
void *findSymbol(std::string_view name);

} // namespace klsim

#endif
