// AMD's cross-lane and barrier instructions, as the CDNA and RDNA ISA guides
// define them. A lane that is not at the instruction is inactive.

#include "Emulations.h"

using namespace mlir::kl;
using namespace klsim;

static unsigned getWaveSize() { return currentLaunch().chip->waveSize; }
static unsigned getLane() { return currentThread().registers[Lane]; }

static constexpr unsigned noLane = 64;

static unsigned getQuadSource(unsigned lane, Word selectors) {
  return (lane / 4 * 4) + ((selectors >> (lane % 4 * 2)) % 4);
}

static unsigned getDPPSource(unsigned lane, Word control) {
  unsigned row = lane / 16;
  unsigned position = lane % 16;
  unsigned n = control % 16;
  auto inRow = [&](unsigned source) {
    return source < 16 ? (row * 16) + source : noLane;
  };
  if (control <= 0xFF)
    return getQuadSource(lane, control);
  switch (control) {
  case 0x130: // wave_shl
    return lane + 1;
  case 0x134: // wave_rol
    return (lane + 1) % 64;
  case 0x138: // wave_shr
    return lane == 0 ? noLane : lane - 1;
  case 0x13C: // wave_ror
    return (lane + 63) % 64;
  case 0x140: // row_mirror
    return inRow(15 - position);
  case 0x141: // row_half_mirror
    return inRow(position < 8 ? 7 - position : 23 - position);
  case 0x142: // row_bcast:15
    return row == 0 ? noLane : (row * 16) - 1;
  case 0x143: // row_bcast:31
    return row < 2 ? noLane : 31;
  default:
    break;
  }
  switch (control - n) {
  case 0x100: // row_shl
    return inRow(position + n);
  case 0x110: // row_shr
    return inRow(position - n);
  case 0x120: // row_ror
    return inRow((position + 16 - n) % 16);
  case 0x150: // row_share
    return inRow(n);
  case 0x160: // row_xmask
    return inRow(position ^ n);
  default:
    fault(Status::LaunchFailure, "a DPP instruction has an unknown control");
  }
}

static Word updateDPP(Word old, Word source, Word control, Word rowMask,
                      Word bankMask, Word boundControl) {
  const Chip &chip = *currentLaunch().chip;
  bool crossesRows = control >= 0x130 && control <= 0x143 && control != 0x140 &&
                     control != 0x141;
  if ((crossesRows && !chip.has(Feature::WaveShiftDPP)) ||
      (control >= 0x160 && !chip.has(Feature::RowPermutes)))
    fault(Status::LaunchFailure, "this chip lacks a DPP instruction's control");
  Meeting wave = converge(source);
  if (!((rowMask >> (wave.self / 16)) & 1) ||
      !((bankMask >> (wave.self % 16 / 4)) & 1))
    return old;
  return wave.read(getDPPSource(wave.self, control), boundControl ? 0 : old);
}

static Word bpermute(Word address, Word source) {
  Meeting wave = converge(source);
  unsigned version = currentLaunch().chip->version;
  // gfx10 and gfx11 permute each half of a 64-lane wave by itself.
  unsigned span = version >= 10000 && version < 12000 ? 32 : getWaveSize();
  return wave.read((wave.self / span * span) + (address / 4 % span), 0);
}

static Word swizzle(Word source, Word pattern) {
  if (pattern >= 0xC000)
    fault(Status::LaunchFailure,
          "the simulator lacks ds_swizzle's rotate and FFT modes");
  Meeting wave = converge(source);
  if (pattern & 0x8000)
    return wave.read(getQuadSource(wave.self, pattern), 0);
  Word andMask = pattern & 31;
  Word orMask = (pattern >> 5) & 31;
  Word xorMask = (pattern >> 10) & 31;
  return wave.read((wave.self / 32 * 32) +
                       (((wave.self % 32 & andMask) | orMask) ^ xorMask),
                   0);
}

template <unsigned RowXor>
static Word permlane16(Word old, Word source, Word low, Word high,
                       Word fetchInactive, Word boundControl) {
  Meeting wave = converge(source);
  unsigned position = wave.self % 16;
  Word selected = ((position < 8 ? low : high) >> (position % 8 * 4)) % 16;
  Word otherwise = boundControl ? 0 : old;
  return wave.read((((wave.self / 16) ^ RowXor) * 16) + selected,
                   fetchInactive ? Meeting::undefined : otherwise);
}

static Word permlane64(Word source) {
  Meeting wave = converge(source);
  return getWaveSize() == 32 ? source : wave.read(wave.self ^ 32);
}

/// The odd groups of `a` trade places with the even groups of `b`.
template <unsigned Group>
static Word permlaneSwap(Word a, Word b, Word, Word) {
  Meeting wave = converge(makePair(a, b));
  Word partner = wave.read(wave.self ^ Group);
  return wave.self & Group ? makePair(partner >> 32, b) : makePair(a, partner);
}

static Word readLane(Word source, Word lane) {
  // The lane number is a scalar operand, so the first active lane's counts.
  Meeting choice = converge(lane);
  Word chosen = choice.values[std::countr_zero(choice.lanes)];
  return converge(source).read(chosen % getWaveSize());
}

static Word readFirstLane(Word source) {
  Meeting wave = converge(source);
  return wave.values[std::countr_zero(wave.lanes)];
}

static Word waveShuffle(Word source, Word lane) {
  return converge(source).read(lane % getWaveSize());
}

static Word ballot(Word predicate) {
  Meeting wave = converge(predicate);
  Word bits = 0;
  for (unsigned lane = 0; lane < 64; ++lane)
    bits |= wave.read(lane, 0) << lane;
  return bits;
}

template <unsigned Shift>
static Word mbcnt(Word mask, Word base) {
  return base + std::popcount((mask << Shift) & ((Word(1) << getLane()) - 1));
}

static Word barrier() {
  arriveAtBlockBarrier(0);
  return waitAtBlockBarrier().arrived;
}

static Word clusterBarrier() {
  arriveAtClusterBarrier();
  waitAtClusterBarrier();
  return 0;
}

template <Register First>
static Word readDimension(Word axis) {
  return currentThread().registers[First + (axis % 3)];
}

std::span<const Emulation> klsim::getAMDEmulations() {
  using enum Needs;
  // clang-format off
  static const Emulation all[] = {
    emulate("llvm.amdgcn.update.dpp", Convergence, updateDPP),
    emulate("llvm.amdgcn.ds.bpermute", Convergence, bpermute),
    emulate("llvm.amdgcn.ds.swizzle", Convergence, swizzle),
    emulate("llvm.amdgcn.permlane16", Convergence, permlane16<0>),
    emulate("llvm.amdgcn.permlanex16", Convergence, permlane16<1>),
    emulate("llvm.amdgcn.permlane64", Convergence, permlane64),
    emulate("llvm.amdgcn.permlane16.swap", Convergence, permlaneSwap<16>),
    emulate("llvm.amdgcn.permlane32.swap", Convergence, permlaneSwap<32>),
    emulate("llvm.amdgcn.readlane", Convergence, readLane),
    emulate("llvm.amdgcn.readfirstlane", Convergence, readFirstLane),
    emulate("llvm.amdgcn.wave.shuffle", Convergence, waveShuffle),
    emulate("llvm.amdgcn.ballot", Convergence, ballot),
    emulate("llvm.amdgcn.wave.barrier", Convergence, +[] { return noteWarpSync(converge(0).lanes); }),
    emulate("llvm.amdgcn.inverse.ballot", Fibers, +[](Word mask) { return (mask >> getLane()) & 1; }),
    emulate("llvm.amdgcn.mbcnt.lo", Fibers, mbcnt<0>),
    emulate("llvm.amdgcn.mbcnt.hi", Fibers, mbcnt<32>),
    emulate("llvm.amdgcn.s.barrier", Fibers, barrier),
    emulate("llvm.amdgcn.s.cluster.barrier", Fibers, clusterBarrier),
    emulate("__ockl_grid_sync", Fibers, +[] { waitAtGridBarrier(); return Word(); }),
    emulate("__ockl_get_local_id", Fibers, readDimension<ThreadId>),
    emulate("__ockl_get_group_id", Fibers, readDimension<BlockId>),
    emulate("__ockl_get_local_size", Fibers, readDimension<BlockSize>),
    emulate("__ockl_get_num_groups", Fibers, readDimension<GridSize>),
  };
  // clang-format on
  return all;
}
