// Moves 32-bit words between the lanes of an AMD wave.

#ifndef KERNELLAUNCH_LIB_CONVERSION_KLTOROCDL_LANEMOVES_H
#define KERNELLAUNCH_LIB_CONVERSION_KLTOROCDL_LANEMOVES_H

#include "KLToDevice/DeviceTarget.h"

namespace mlir::kl {

/// One instruction, or a fixed pair, in which each lane reads one other.
struct LaneMove {
  enum class Kind : uint8_t {
    DPP,
    Permlane16,
    PermlaneX16,
    Permlane64,
    Permlane16Swap,
    Permlane32Swap,
    ReadLane,
    Swizzle,
  };

  Kind kind;
  /// The DPP control, permlane selectors, lane or swizzle pattern.
  uint64_t control = 0;
  /// The lanes that take their result from this move.
  uint64_t served = 0;
};

/// The lane that each lane reads.
using LaneMap = SmallVector<unsigned, 64>;

/// The narrowest DPP row and bank masks that enable every served lane.
std::pair<unsigned, unsigned> getRowsAndBanks(const LaneMove &move);

/// Whether the instruction also writes lanes that it does not serve.
bool needsSelect(const LaneMove &move, unsigned waveSize);

/// The cheapest moves that give each lane its source; a lane that none serves
/// keeps its value. No value passes through a third lane, which might be
/// inactive. Nothing if a general permute is as cheap.
std::optional<SmallVector<LaneMove, 2>> planMoves(const LaneMap &sources,
                                                  const Chip &chip);

/// Builds `request` on `words`, for a lane whose source is `source`.
void buildShuffle(ImplicitLocOpBuilder &b, const Chip &chip,
                  const Shuffle &request, Int source,
                  MutableArrayRef<Value> words);

} // namespace mlir::kl

#endif
