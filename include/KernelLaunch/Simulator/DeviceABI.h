// The contract between retargeted device code and the simulator's runtime.

#ifndef KERNELLAUNCH_SIMULATOR_DEVICEABI_H
#define KERNELLAUNCH_SIMULATOR_DEVICEABI_H

#include "KernelLaunch/Target/RuntimeAPI.h"

#include <array>
#include <cstdint>
#include <string_view>

// Outside `mlir`, whose `Value` and `Type` would hide LLVM's.
namespace klsim {

using mlir::kl::Chip;
using mlir::kl::Dims;
using mlir::kl::Status;

/// The special registers. One with x, y and z takes three places.
enum Register : uint8_t {
  ThreadId = 0,
  BlockId = 3,
  BlockSize = 6,
  GridSize = 9,
  ClusterId = 12,
  ClusterCount = 15,
  BlockInCluster = 18,
  ClusterSize = 21,
  LastBlockInCluster = 24,
  ClusterRank = 27,
  ClusterBlocks = 28,
  Lane = 29,
  Warp = 30,
  WarpSize = 31,
  DynamicSharedBytes = 32,
  /// Where the thread is in its kernel, as of its latest converged operation.
  Site = 33,
  RegisterCount = 34,
};

struct ThreadState {
  std::array<uint32_t, RegisterCount> registers;
  /// The block's shared memory: static variables, then the dynamic area.
  char *shared;
  /// AMD's hidden kernel arguments and dispatch packet.
  const void *hiddenArguments;
  const void *dispatchPacket;
};

/// Every member is 64 bits wide, so that the layout is plain.
struct KernelInfo {
  const char *name;
  /// Runs one thread if `needsFibers`, and otherwise a whole block.
  void (*run)(ThreadState *state, void **arguments);
  uint64_t needsFibers;
  uint64_t staticSharedBytes;
  uint64_t dynamicSharedOffset;
  uint64_t localBytes;
  uint64_t minThreads;
  uint64_t maxThreads;
  /// Zeros when any size will do.
  std::array<uint64_t, 3> requiredBlock;
  std::array<uint64_t, 3> requiredCluster;
  /// Zero when unbounded.
  uint64_t maxClusterBlocks;
};

/// What host code registers in place of a fat binary or offload bundle.
struct Image {
  const char *chip;
  uint64_t kernelCount;
  const KernelInfo *kernels;
};

/// What an emulated operation needs from the scheduler.
enum class Needs : uint8_t {
  Nothing,
  /// A fiber of its own for each thread.
  Fibers,
  /// Fibers, and the lanes that hardware would run together at this point.
  Convergence,
};

/// Stands in for an intrinsic or library function of the same name. Each
/// argument and the result is a `uint64_t` that holds the value's bits; a pair
/// of results takes the low and high halves.
struct Emulation {
  std::string_view name;
  void *function;
  Needs needs;
};

/// Retargeted code calls an emulation by this prefix and its name.
constexpr std::string_view emulationPrefix = "kl.sim.";

const Emulation *findEmulation(std::string_view name);

} // namespace klsim

#endif
