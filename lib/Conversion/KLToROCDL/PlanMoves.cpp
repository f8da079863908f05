// Chooses instructions for a constant shuffle by comparing, lane by lane, what
// each would read with what the shuffle needs.

#include "LaneMoves.h"

using namespace mlir;
using namespace mlir::kl;
using enum LaneMove::Kind;

namespace {
/// The first control of each family, from the ISA guides' DPP_CTRL table.
enum DPPControl : uint16_t {
  QuadPerm = 0x000,
  RowShl = 0x100,
  RowShr = 0x110,
  RowRor = 0x120,
  WaveShl = 0x130,
  WaveShr = 0x138,
  RowMirror = 0x140,
  RowHalfMirror = 0x141,
  RowShare = 0x150,
  RowXmask = 0x160,
};
} // namespace

static std::optional<unsigned> getDPPSource(unsigned control, unsigned lane,
                                            unsigned waveSize) {
  auto when = [](bool exists, unsigned source) {
    return exists ? std::optional(source) : std::nullopt;
  };
  unsigned row = lane & ~15U;
  unsigned column = lane & 15;
  unsigned amount = control & 15;
  if (control < RowShl)
    return (lane & ~3U) | ((control >> 2 * (lane & 3)) & 3);
  switch (control & ~15U) {
  case RowShl:
    return when(column + amount < 16, lane + amount);
  case RowShr:
    return when(column >= amount, lane - amount);
  case RowRor:
    return row | ((column - amount) & 15);
  case WaveShl:
    return control == WaveShl ? when(lane + 1 < waveSize, lane + 1)
                              : when(lane > 0, lane - 1);
  case RowMirror:
    return lane ^ (control == RowMirror ? 15 : 7);
  case RowShare:
    return row | amount;
  default:
    return lane ^ amount;
  }
}

/// The lane that `lane` reads in `move`, or nothing.
static std::optional<unsigned> getSource(const LaneMove &move, unsigned lane,
                                         unsigned waveSize) {
  uint64_t control = move.control;
  unsigned selected = (control >> 4 * (lane & 15)) & 15;
  switch (move.kind) {
  case DPP:
    return getDPPSource(control, lane, waveSize);
  case Permlane16:
    return (lane & ~15U) | selected;
  case PermlaneX16:
    return ((lane & ~15U) ^ 16) | selected;
  case Permlane16Swap:
    return lane ^ 16;
  case Permlane64:
  case Permlane32Swap:
    return lane ^ 32;
  case ReadLane:
    return control;
  case Swizzle:
    return (lane & 32) |
           ((((lane & control) | (control >> 5)) ^ (control >> 10)) & 31);
  }
  llvm_unreachable("unknown lane move");
}

/// Roughly, the cycles until the result can be used.
static unsigned getCost(LaneMove::Kind kind) {
  switch (kind) {
  case DPP:
    return 2;
  case Permlane16:
  case PermlaneX16:
  case Permlane64:
  case ReadLane:
    return 3;
  case Permlane16Swap:
  case Permlane32Swap:
    return 5;
  case Swizzle:
    return 16;
  }
  llvm_unreachable("unknown lane move");
}

/// Packs, for each position in a group of `size` lanes, the position that it
/// reads. Groups agree, so any lane that moves in the wanted way can say.
static uint64_t getSelectors(const LaneMap &sources, unsigned size,
                             unsigned groupDistance) {
  unsigned bits = llvm::Log2_32(size);
  uint64_t selectors = 0;
  for (unsigned position = 0; position < size; ++position) {
    uint64_t selected = position;
    for (unsigned lane = position; lane < sources.size(); lane += size)
      if (sources[lane] != lane &&
          ((sources[lane] ^ lane) & ~(size - 1)) == groupDistance)
        selected = sources[lane] & (size - 1);
    selectors |= selected << bits * position;
  }
  return selectors;
}

/// The bit-mask swizzle that agrees with `sources` on lanes 0 and 31.
static uint64_t getSwizzlePattern(const LaneMap &sources) {
  unsigned followsLane = (sources[0] ^ sources[31]) & 31;
  return followsLane | ((sources[0] & 31) << 10);
}

static SmallVector<LaneMove> getCandidates(const LaneMap &sources,
                                           const Chip &chip) {
  SmallVector<LaneMove> moves = {{DPP, QuadPerm | getSelectors(sources, 4, 0)},
                                 {DPP, RowMirror},
                                 {DPP, RowHalfMirror}};
  auto addIf = [&](Feature feature, LaneMove move) {
    if (chip.has(feature))
      moves.push_back(move);
  };
  for (unsigned amount = 0; amount < 16; ++amount) {
    moves.push_back({DPP, RowShare + amount});
    if (amount == 0)
      continue;
    addIf(Feature::RowPermutes, {DPP, RowXmask + amount});
    for (unsigned family : {RowShl, RowShr, RowRor})
      moves.push_back({DPP, family + amount});
  }
  addIf(Feature::WaveShiftDPP, {DPP, WaveShl});
  addIf(Feature::WaveShiftDPP, {DPP, WaveShr});
  addIf(Feature::RowPermutes, {Permlane16, getSelectors(sources, 16, 0)});
  addIf(Feature::RowPermutes, {PermlaneX16, getSelectors(sources, 16, 16)});
  addIf(Feature::Permlane16Swap, {Permlane16Swap});
  if (chip.waveSize == 64) {
    addIf(Feature::Permlane64, {Permlane64});
    addIf(Feature::Permlane32Swap, {Permlane32Swap});
  }
  moves.push_back({ReadLane, sources.front()});
  moves.push_back({ReadLane, sources.back()});
  moves.push_back({Swizzle, getSwizzlePattern(sources)});
  return moves;
}

std::optional<SmallVector<LaneMove, 2>>
mlir::kl::planMoves(const LaneMap &sources, const Chip &chip) {
  using Plan = SmallVector<LaneMove, 2>;
  uint64_t moving = 0;
  for (auto [lane, source] : llvm::enumerate(sources))
    moving |= uint64_t(source != lane) << lane;
  if (moving == 0)
    return Plan();

  SmallVector<LaneMove> moves = getCandidates(sources, chip);
  for (LaneMove &move : moves)
    for (auto [lane, source] : llvm::enumerate(sources))
      move.served |= uint64_t(getSource(move, lane, chip.waveSize) == source)
                     << lane;
  llvm::erase_if(moves,
                 [&](const LaneMove &move) { return !(move.served & moving); });

  // A permute costs a swizzle's trip through LDS, and its address besides.
  unsigned best = getCost(Swizzle) + 2;
  std::optional<Plan> plan;
  auto consider = [&](Plan candidate) {
    unsigned cost = 0;
    for (const LaneMove &move : candidate)
      cost += getCost(move.kind) + (needsSelect(move, chip.waveSize) ? 1 : 0);
    if (cost < best) {
      best = cost;
      plan = std::move(candidate);
    }
  };
  for (const LaneMove &move : moves)
    if ((moving & ~move.served) == 0)
      consider({move});
  if (best <= 2 * getCost(DPP))
    return plan;
  for (auto [index, first] : llvm::enumerate(moves))
    for (const LaneMove &second : llvm::drop_begin(moves, index + 1))
      if ((moving & ~(first.served | second.served)) == 0)
        consider({first, second});
  return plan;
}

std::pair<unsigned, unsigned> mlir::kl::getRowsAndBanks(const LaneMove &move) {
  unsigned rows = 0;
  unsigned banks = 0;
  for (unsigned lane = 0; lane < 64; ++lane)
    if ((move.served >> lane) & 1) {
      rows |= 1U << (lane / 16);
      banks |= 1U << (lane / 4 % 4);
    }
  return {rows, banks};
}

bool mlir::kl::needsSelect(const LaneMove &move, unsigned waveSize) {
  auto [rows, banks] = getRowsAndBanks(move);
  for (unsigned lane = 0; lane < waveSize; ++lane) {
    bool isWritten = move.kind != DPP ||
                     (getSource(move, lane, waveSize) &&
                      ((rows >> (lane / 16)) & (banks >> (lane / 4 % 4)) & 1));
    if (isWritten && !((move.served >> lane) & 1))
      return true;
  }
  return false;
}
