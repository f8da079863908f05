// The table of chips: everything that passes and runtimes know about hardware.

#ifndef KERNELLAUNCH_TARGET_CHIP_H
#define KERNELLAUNCH_TARGET_CHIP_H

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace mlir::kl {

using Dims = std::array<int64_t, 3>;

inline int64_t volume(const Dims &dims) { return dims[0] * dims[1] * dims[2]; }

/// Limits that hold on every chip that has the thing at all.
constexpr int64_t maxThreadsInBlock = 1024;
constexpr int64_t portableBlocksInCluster = 8;

enum class Vendor : uint8_t { NVIDIA, AMD };

enum class Feature : uint32_t {
  Clusters = 1 << 0,
  /// A block can address the shared memory of others in its cluster.
  ClusterSharedMemory = 1 << 1,
  ProgrammaticLaunch = 1 << 2,
  IntegerRedux = 1 << 3,
  FloatRedux = 1 << 4,
  /// The DPP controls `wave_shl`, `wave_shr` and their rotations.
  WaveShiftDPP = 1 << 5,
  /// The DPP control `row_xmask`, `permlane16` and `permlanex16`.
  RowPermutes = 1 << 6,
  Permlane64 = 1 << 7,
  Permlane16Swap = 1 << 8,
  Permlane32Swap = 1 << 9,
  /// `ds_bpermute` reaches every lane of a 64-lane wave.
  WideBpermute = 1 << 10,
  /// The runtime sets up the `ds_gws` barrier for cooperative launches.
  GlobalWaveSync = 1 << 11,
};

/// What the blocks on one multiprocessor, or AMD compute unit, divide up.
struct Multiprocessor {
  int64_t blocks;
  /// These three are for each of its four units.
  int64_t warpsPerUnit;
  int64_t registersPerLane;
  int64_t scalarRegisters = INT32_MAX;
  int64_t sharedBytes;
  /// A block takes this much more than it declares, in whole steps.
  int64_t reservedSharedBytes = 0;
  int64_t sharedStep;
};

struct Chip {
  /// The name that users write, such as `sm_90a` or `gfx1100:wave64`.
  std::string_view name;
  Vendor vendor;
  /// 90 for sm_90. For AMD, the ISA version: 9402 for gfx942.
  unsigned version;
  unsigned waveSize;
  uint32_t features = 0;
  /// The lowest PTX version that knows the chip: 78 for 7.8.
  unsigned ptxVersion = 0;

  int64_t maxBlockThreads = maxThreadsInBlock;
  Dims maxBlock;
  Dims maxGrid;
  /// The limit on grid times block in each dimension.
  int64_t maxGridThreads;
  int64_t maxParameterBytes;
  int64_t maxRegisters;
  /// Of an AMD wave.
  int64_t maxScalarRegisters = 0;
  /// Threads that one multiprocessor holds at once, as the runtime reports it.
  int64_t residentThreads;
  Multiprocessor multiprocessor;

  /// Static plus dynamic shared memory, without and with the opt-in.
  int64_t defaultSharedBytes;
  int64_t maxSharedBytes;
  int64_t maxStaticSharedBytes;

  /// Blocks in a cluster, without and with `kl.non_portable_cluster`.
  int64_t portableClusterBlocks = 0;
  int64_t maxClusterBlocks = 0;
  int64_t maxClusterDim = 0;

  bool has(Feature feature) const {
    return (features & static_cast<uint32_t>(feature)) != 0;
  }

  /// The name without the wave size, as LLVM and the assemblers know it.
  std::string_view processor() const { return name.substr(0, name.find(':')); }

  /// Whether the code is for this chip alone (`sm_90a`), or its family alone
  /// (`sm_100f`).
  bool isChipSpecific() const {
    return vendor == Vendor::NVIDIA && name.ends_with('a');
  }
  bool isFamilySpecific() const {
    return vendor == Vendor::NVIDIA && name.ends_with('f');
  }
};

std::span<const Chip> allChips();

/// The chip of that name in any letter case, or null.
const Chip *findChip(std::string_view name);

/// For when the user names none, and there is no GPU to go by.
const Chip *getDefaultChip();

/// Whether `gpu` runs code that was compiled for `target`.
bool canRun(const Chip &gpu, const Chip &target);

} // namespace mlir::kl

#endif
