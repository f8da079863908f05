// Sources: the CUDA C++ Programming Guide's table of compute capabilities, the
// PTX ISA's target notes, and LLVM's AMDGPU user guide. test/Target checks the
// rows against ptxas and LLVM.

#include "KernelLaunch/Target/Chip.h"

#include <algorithm>
#include <cctype>
#include <initializer_list>

using namespace mlir::kl;

namespace {
using enum Feature;

constexpr int64_t kib = 1024;

constexpr uint32_t setOf(std::initializer_list<Feature> features) {
  uint32_t bits = 0;
  for (Feature feature : features)
    bits |= static_cast<uint32_t>(feature);
  return bits;
}

struct NVIDIARow {
  std::string_view name;
  unsigned sm;
  unsigned ptx;
  int64_t sharedKiB;
  int64_t resident;
  int64_t blocks;
  bool floatRedux = false;
};

constexpr Chip nvidia(NVIDIARow row) {
  bool clusters = row.sm >= 90;
  int64_t staticKiB = row.name.ends_with('a') ? row.sharedKiB : 48;
  int64_t reservedKiB = row.sm >= 80 ? 1 : 0;
  return {
      .name = row.name,
      .vendor = Vendor::NVIDIA,
      .version = row.sm,
      .waveSize = 32,
      .features =
          (row.sm >= 80 ? setOf({IntegerRedux}) : 0) |
          (row.floatRedux ? setOf({FloatRedux}) : 0) |
          (clusters ? setOf({Clusters, ClusterSharedMemory, ProgrammaticLaunch})
                    : 0),
      .ptxVersion = row.ptx,
      .maxBlock = {1024, 1024, 64},
      .maxGrid = {INT32_MAX, 65535, 65535},
      .maxGridThreads = INT64_MAX,
      .maxParameterBytes = 32764,
      .maxRegisters = 255,
      .residentThreads = row.resident,
      .multiprocessor = {.blocks = row.blocks,
                         .warpsPerUnit = row.resident / 128,
                         .registersPerLane = 512,
                         .sharedBytes = (row.sharedKiB + reservedKiB) * kib,
                         .reservedSharedBytes = reservedKiB * kib,
                         .sharedStep = row.sm >= 80 ? 128 : 256},
      .defaultSharedBytes = 48 * kib,
      .maxSharedBytes = row.sharedKiB * kib,
      .maxStaticSharedBytes = staticKiB * kib,
      .portableClusterBlocks = clusters ? portableBlocksInCluster : 0,
      .maxClusterBlocks = clusters ? 16 : 0,
      .maxClusterDim = clusters ? 16 : 0,
  };
}

struct AMDRow {
  std::string_view name;
  unsigned isa;
  unsigned wave;
  int64_t ldsKiB;
  int64_t ldsStep;
  int64_t vgprs;
  /// Vector registers for each lane of an execution unit.
  int64_t file;
  uint32_t features;
};

constexpr Chip amd(AMDRow row) {
  bool clusters = (row.features & setOf({Clusters})) != 0;
  int64_t gridYZ = row.isa >= 12000 ? 65536 : UINT32_MAX;
  bool isCDNA = row.isa < 10000;
  // There, a block runs on a pair of compute units.
  bool isPaired = !isCDNA && !clusters;
  return {
      .name = row.name,
      .vendor = Vendor::AMD,
      .version = row.isa,
      .waveSize = row.wave,
      .features = row.features,
      .maxBlock = {1024, 1024, 1024},
      .maxGrid = {UINT32_MAX, gridYZ, gridYZ},
      .maxGridThreads = UINT32_MAX,
      // HIP documents no figure, so take the largest that CUDA does.
      .maxParameterBytes = 32764,
      .maxRegisters = row.vgprs,
      .maxScalarRegisters = isCDNA ? 104 : 108,
      .residentThreads = 2048,
      .multiprocessor = {.blocks = isCDNA ? 32 : 64,
                         .warpsPerUnit = isCDNA ? 8 : 16,
                         .registersPerLane = row.file,
                         .scalarRegisters = isCDNA ? 800 : INT32_MAX,
                         .sharedBytes = row.ldsKiB * kib * (isPaired ? 2 : 1),
                         .sharedStep = row.ldsStep},
      .defaultSharedBytes = row.ldsKiB * kib,
      .maxSharedBytes = row.ldsKiB * kib,
      .maxStaticSharedBytes = row.ldsKiB * kib,
      .portableClusterBlocks = clusters ? 16 : 0,
      .maxClusterBlocks = clusters ? 16 : 0,
      .maxClusterDim = clusters ? 15 : 0,
  };
}

constexpr uint32_t cdna3 = setOf({WaveShiftDPP, WideBpermute});
constexpr uint32_t cdna2 = cdna3 | setOf({GlobalWaveSync});
constexpr uint32_t cdna4 = cdna3 | setOf({Permlane16Swap, Permlane32Swap});
constexpr uint32_t rdna2 = setOf({RowPermutes, GlobalWaveSync});
constexpr uint32_t rdna3 = setOf({RowPermutes, Permlane64});
constexpr uint32_t rdna4 = rdna3 | setOf({WideBpermute});
constexpr uint32_t gfx125x = rdna4 | setOf({Permlane16Swap, Clusters});

// clang-format off
constexpr std::array chips = {
  nvidia({.name = "sm_75",   .sm = 75,  .ptx = 63, .sharedKiB = 64,  .resident = 1024, .blocks = 16}),
  nvidia({.name = "sm_80",   .sm = 80,  .ptx = 70, .sharedKiB = 163, .resident = 2048, .blocks = 32}),
  nvidia({.name = "sm_86",   .sm = 86,  .ptx = 71, .sharedKiB = 99,  .resident = 1536, .blocks = 16}),
  nvidia({.name = "sm_87",   .sm = 87,  .ptx = 74, .sharedKiB = 163, .resident = 1536, .blocks = 16}),
  nvidia({.name = "sm_88",   .sm = 88,  .ptx = 90, .sharedKiB = 99,  .resident = 1536, .blocks = 16}),
  nvidia({.name = "sm_89",   .sm = 89,  .ptx = 78, .sharedKiB = 99,  .resident = 1536, .blocks = 24}),
  nvidia({.name = "sm_90",   .sm = 90,  .ptx = 78, .sharedKiB = 227, .resident = 2048, .blocks = 32}),
  nvidia({.name = "sm_90a",  .sm = 90,  .ptx = 80, .sharedKiB = 227, .resident = 2048, .blocks = 32}),
  nvidia({.name = "sm_100",  .sm = 100, .ptx = 86, .sharedKiB = 227, .resident = 2048, .blocks = 32}),
  nvidia({.name = "sm_100a", .sm = 100, .ptx = 86, .sharedKiB = 227, .resident = 2048, .blocks = 32, .floatRedux = true}),
  nvidia({.name = "sm_100f", .sm = 100, .ptx = 88, .sharedKiB = 227, .resident = 2048, .blocks = 32, .floatRedux = true}),
  nvidia({.name = "sm_103",  .sm = 103, .ptx = 88, .sharedKiB = 227, .resident = 2048, .blocks = 32}),
  nvidia({.name = "sm_103a", .sm = 103, .ptx = 88, .sharedKiB = 227, .resident = 2048, .blocks = 32, .floatRedux = true}),
  nvidia({.name = "sm_103f", .sm = 103, .ptx = 88, .sharedKiB = 227, .resident = 2048, .blocks = 32, .floatRedux = true}),
  nvidia({.name = "sm_110",  .sm = 110, .ptx = 90, .sharedKiB = 227, .resident = 1536, .blocks = 24}),
  nvidia({.name = "sm_110a", .sm = 110, .ptx = 90, .sharedKiB = 227, .resident = 1536, .blocks = 24}),
  nvidia({.name = "sm_110f", .sm = 110, .ptx = 90, .sharedKiB = 227, .resident = 1536, .blocks = 24}),
  nvidia({.name = "sm_120",  .sm = 120, .ptx = 87, .sharedKiB = 99,  .resident = 1536, .blocks = 24}),
  nvidia({.name = "sm_120a", .sm = 120, .ptx = 87, .sharedKiB = 99,  .resident = 1536, .blocks = 24}),
  nvidia({.name = "sm_120f", .sm = 120, .ptx = 88, .sharedKiB = 99,  .resident = 1536, .blocks = 24}),
  nvidia({.name = "sm_121",  .sm = 121, .ptx = 88, .sharedKiB = 99,  .resident = 1536, .blocks = 24}),
  nvidia({.name = "sm_121a", .sm = 121, .ptx = 88, .sharedKiB = 99,  .resident = 1536, .blocks = 24}),
  nvidia({.name = "sm_121f", .sm = 121, .ptx = 88, .sharedKiB = 99,  .resident = 1536, .blocks = 24}),
  amd({.name = "gfx90a",         .isa = 9010,  .wave = 64, .ldsKiB = 64,  .ldsStep = 512,  .vgprs = 512,  .file = 512,  .features = cdna2}),
  amd({.name = "gfx942",         .isa = 9402,  .wave = 64, .ldsKiB = 64,  .ldsStep = 512,  .vgprs = 512,  .file = 512,  .features = cdna3}),
  amd({.name = "gfx950",         .isa = 9500,  .wave = 64, .ldsKiB = 160, .ldsStep = 1280, .vgprs = 512,  .file = 512,  .features = cdna4}),
  amd({.name = "gfx1030",        .isa = 10300, .wave = 32, .ldsKiB = 64,  .ldsStep = 1024, .vgprs = 256,  .file = 1024, .features = rdna2}),
  amd({.name = "gfx1030:wave64", .isa = 10300, .wave = 64, .ldsKiB = 64,  .ldsStep = 1024, .vgprs = 256,  .file = 512,  .features = rdna2}),
  amd({.name = "gfx1100",        .isa = 11000, .wave = 32, .ldsKiB = 64,  .ldsStep = 1024, .vgprs = 256,  .file = 1536, .features = rdna3}),
  amd({.name = "gfx1100:wave64", .isa = 11000, .wave = 64, .ldsKiB = 64,  .ldsStep = 1024, .vgprs = 256,  .file = 768,  .features = rdna3}),
  amd({.name = "gfx1201",        .isa = 12001, .wave = 32, .ldsKiB = 64,  .ldsStep = 1024, .vgprs = 256,  .file = 1536, .features = rdna4}),
  amd({.name = "gfx1201:wave64", .isa = 12001, .wave = 64, .ldsKiB = 64,  .ldsStep = 1024, .vgprs = 256,  .file = 768,  .features = rdna4}),
  amd({.name = "gfx1250",        .isa = 12500, .wave = 32, .ldsKiB = 320, .ldsStep = 2048, .vgprs = 1024, .file = 1024, .features = gfx125x}),
};
// clang-format on
} // namespace

std::span<const Chip> mlir::kl::allChips() { return chips; }

const Chip *mlir::kl::findChip(std::string_view name) {
  auto lower = [](unsigned char letter) { return std::tolower(letter); };
  for (const Chip &chip : chips)
    if (std::ranges::equal(chip.name, name, {}, lower, lower))
      return &chip;
  return nullptr;
}

const Chip *mlir::kl::getDefaultChip() { return findChip("sm_90"); }

bool mlir::kl::canRun(const Chip &gpu, const Chip &target) {
  if (gpu.vendor == Vendor::AMD || target.isChipSpecific())
    return gpu.version == target.version;
  return gpu.version >= target.version &&
         (!target.isFamilySpecific() ||
          gpu.version / 10 == target.version / 10);
}
