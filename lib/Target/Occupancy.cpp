#include "KernelLaunch/Target/Occupancy.h"

#include <algorithm>

using namespace mlir::kl;

/// Every chip splits a multiprocessor's warps and registers four ways.
static constexpr int64_t units = 4;

static int64_t roundUp(int64_t value, int64_t step) {
  return (value + step - 1) / step * step;
}

static int64_t countWarps(const Chip &chip, int64_t threads) {
  return roundUp(threads, chip.waveSize) / chip.waveSize;
}

/// How often `need` fits in `supply`.
static int64_t countFits(int64_t supply, int64_t need) {
  return need == 0 ? INT32_MAX : supply / need;
}

int64_t mlir::kl::countResidentBlocks(const Chip &chip, const Resources &used,
                                      int64_t blockThreads) {
  const Multiprocessor &has = chip.multiprocessor;
  // Registers are handed out in 64ths of the file.
  int64_t registers = roundUp(used.registers, has.registersPerLane / 64);
  int64_t unitWarps =
      std::min({has.warpsPerUnit, countFits(has.registersPerLane, registers),
                countFits(has.scalarRegisters, used.scalarRegisters)});
  int64_t shared =
      roundUp(used.sharedBytes + has.reservedSharedBytes, has.sharedStep);
  return std::min({has.blocks,
                   units * unitWarps / countWarps(chip, blockThreads),
                   countFits(has.sharedBytes, shared)});
}

int64_t mlir::kl::getOccupancy(const Chip &chip, const Resources &used,
                               int64_t blockThreads) {
  return 100 * countResidentBlocks(chip, used, blockThreads) *
         countWarps(chip, blockThreads) /
         (units * chip.multiprocessor.warpsPerUnit);
}
