// How many blocks of a kernel a multiprocessor holds at once.

#ifndef KERNELLAUNCH_TARGET_OCCUPANCY_H
#define KERNELLAUNCH_TARGET_OCCUPANCY_H

#include "KernelLaunch/Target/Chip.h"

namespace mlir::kl {

/// What a kernel uses.
struct Resources {
  /// For each thread.
  int64_t registers = 0;
  /// For each AMD wave.
  int64_t scalarRegisters = 0;
  /// The bytes of registers that did not fit.
  int64_t spilledBytes = 0;
  /// For each block.
  int64_t sharedBytes = 0;
};

int64_t countResidentBlocks(const Chip &chip, const Resources &used,
                            int64_t blockThreads);

/// Resident warps, as a percentage of the most that the chip holds.
int64_t getOccupancy(const Chip &chip, const Resources &used,
                     int64_t blockThreads);

} // namespace mlir::kl

#endif
