// How CUDA's and HIP's host interfaces differ. Other calls differ by prefix
// only.

#ifndef KERNELLAUNCH_TARGET_RUNTIMEAPI_H
#define KERNELLAUNCH_TARGET_RUNTIMEAPI_H

#include "KernelLaunch/Target/Chip.h"

namespace mlir::kl {

/// The error codes that host code and the simulator return. Both runtimes
/// number all but the last alike.
enum class Status : int {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  InvalidConfiguration = 9,
  InvalidSymbol = 13,
  MissingConfiguration = 52,
  InvalidDeviceFunction = 98,
  InvalidDevice = 101,
  InvalidHandle = 400,
  NotReady = 600,
  LaunchOutOfResources = 701,
  Assert = 710,
  LaunchFailure = 719,
  CooperativeLaunchTooLarge = 720,
  CaptureUnsupported = 900,
  GraphUpdateFailure = 910,
  InvalidCUDAClusterSize = 912,
  InvalidHIPClusterSize = 1054,
};

struct RuntimeAPI {
  std::string_view prefix;
  uint32_t wrapperMagic;
  std::string_view wrapperSection;
  std::string_view imageSection;
  unsigned imageAlignment;
  /// Whether registration closes with `__cudaRegisterFatBinaryEnd`.
  bool endsRegistration;
  /// The width of the shared size in a cooperative launch.
  unsigned cooperativeSharedBits;
  /// Ends the name of a launch call that uses the per-thread default stream.
  std::string_view perThreadSuffix;
  /// The call that ends a launch in the legacy ABI.
  std::string_view legacyLaunch;
  unsigned multiprocessorCountAttribute;
  Status invalidClusterSize;
};

inline RuntimeAPI getRuntimeAPI(Vendor vendor) {
  if (vendor == Vendor::NVIDIA)
    return {.prefix = "cuda",
            .wrapperMagic = 0x466243B1,
            .wrapperSection = ".nvFatBinSegment",
            .imageSection = ".nv_fatbin",
            .imageAlignment = 8,
            .endsRegistration = true,
            .cooperativeSharedBits = 64,
            .perThreadSuffix = "_ptsz",
            .legacyLaunch = "Launch",
            .multiprocessorCountAttribute = 16,
            .invalidClusterSize = Status::InvalidCUDAClusterSize};
  return {.prefix = "hip",
          .wrapperMagic = 0x48495046,
          .wrapperSection = ".hipFatBinSegment",
          .imageSection = ".hip_fatbin",
          .imageAlignment = 4096,
          .endsRegistration = false,
          .cooperativeSharedBits = 32,
          .perThreadSuffix = "_spt",
          .legacyLaunch = "LaunchByPtr",
          .multiprocessorCountAttribute = 63,
          .invalidClusterSize = Status::InvalidHIPClusterSize};
}

/// The handle of the calling thread's own stream, in both runtimes.
constexpr uintptr_t perThreadStream = 2;

/// The device functions that NVIDIA's driver supplies.
constexpr std::string_view driverFunctions[] = {"vprintf", "malloc", "free",
                                                "__assertfail"};

} // namespace mlir::kl

#endif
