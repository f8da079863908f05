// Finds the vendors' tools and libraries. None is required.

#ifndef KERNELLAUNCH_COMPILER_TOOLKITS_H
#define KERNELLAUNCH_COMPILER_TOOLKITS_H

#include "KernelLaunch/Target/Chip.h"

#include <string>

namespace mlir::kl {

/// Paths, each empty if the piece was not found.
struct Toolkit {
  /// ptxas. AMD code needs none.
  std::string assembler;
  /// libdevice's file, or the folder of ROCm's device libraries.
  std::string deviceLibrary;
  /// libcudart or libamdhip64.
  std::string runtimeLibrary;
  /// The environment variable that names the toolkit, for messages.
  std::string_view variable;
};

/// Looks only where `CUDA_ROOT`, `CUDA_HOME`, `CUDA_PATH` or `ROCM_PATH` points
/// if one is set, and otherwise in the usual places.
Toolkit findToolkit(Vendor vendor);

/// For running: the toolkit's runtime, or one that the system's loader knows.
/// Empty if there is none.
std::string findRuntimeLibrary(Vendor vendor);

/// Adds to the end of the usual places, while no other thread compiles.
void addCUDARoot(std::string folder);

} // namespace mlir::kl

#endif
