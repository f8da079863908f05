// The values that hardware gives a thread when it starts.

#ifndef KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_REGISTERS_H
#define KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_REGISTERS_H

#include "Launch.h"

namespace klsim {

/// The start of AMD's hidden kernel arguments, from code object version 5.
struct HiddenArguments {
  std::array<uint32_t, 3> blockCount;
  std::array<uint16_t, 3> groupSize;
  std::array<char, 238> rest;
};

/// The start of HSA's kernel dispatch packet.
struct DispatchPacket {
  uint32_t headerAndSetup;
  std::array<uint16_t, 3> groupSize;
  uint16_t reserved;
  std::array<uint32_t, 3> gridThreads;
  std::array<char, 40> rest;
};

class LaunchRegisters {
public:
  explicit LaunchRegisters(const Launch &launch) : launch(launch) {
    for (size_t axis = 0; axis < 3; ++axis) {
      hidden.blockCount[axis] = launch.grid[axis];
      hidden.groupSize[axis] = packet.groupSize[axis] = launch.block[axis];
      packet.gridThreads[axis] = launch.grid[axis] * launch.block[axis];
      clusters[axis] = launch.grid[axis] / launch.cluster[axis];
    }
  }

  /// The first thread of the block `rank` in `cluster`, less its shared memory.
  ThreadState getFirstThread(int64_t cluster, int64_t rank) const {
    ThreadState state = {.hiddenArguments = &hidden, .dispatchPacket = &packet};
    auto &registers = state.registers;
    registers[ClusterRank] = rank;
    registers[ClusterBlocks] = mlir::kl::volume(launch.cluster);
    auto workspace = reinterpret_cast<uintptr_t>(launch.gridWorkspace);
    registers[GridWorkspace] = workspace >> 32;
    registers[GridWorkspace + 1] = workspace;
    registers[WarpSize] = launch.chip->waveSize;
    registers[DynamicSharedBytes] = launch.dynamicSharedBytes;
    for (size_t axis = 0; axis < 3; ++axis) {
      int64_t size = launch.cluster[axis];
      registers[BlockSize + axis] = launch.block[axis];
      registers[GridSize + axis] = launch.grid[axis];
      registers[ClusterCount + axis] = clusters[axis];
      registers[ClusterSize + axis] = size;
      registers[LastBlockInCluster + axis] = size - 1;
      registers[ClusterId + axis] = cluster % clusters[axis];
      registers[BlockInCluster + axis] = rank % size;
      registers[BlockId + axis] =
          (cluster % clusters[axis] * size) + (rank % size);
      cluster /= clusters[axis];
      rank /= size;
    }
    return state;
  }

  /// Makes `state` that of the block's next thread.
  static void advanceThread(ThreadState &state) {
    auto &registers = state.registers;
    for (size_t axis = 0; axis < 3; ++axis) {
      if (++registers[ThreadId + axis] < registers[BlockSize + axis])
        break;
      registers[ThreadId + axis] = 0;
    }
    if (++registers[Lane] == registers[WarpSize]) {
      registers[Lane] = 0;
      ++registers[Warp];
    }
  }

  /// Makes `state` that of the next block, in a launch without clusters.
  static void advanceBlock(ThreadState &state) {
    auto &registers = state.registers;
    for (size_t axis = 0; axis < 3; ++axis) {
      uint32_t next = registers[BlockId + axis] + 1;
      registers[BlockId + axis] = registers[ClusterId + axis] =
          next < registers[GridSize + axis] ? next : 0;
      if (next < registers[GridSize + axis])
        break;
    }
  }

  static uint32_t getBlockNumber(const ThreadState &state) {
    const uint32_t *id = &state.registers[BlockId];
    const uint32_t *size = &state.registers[GridSize];
    return (((id[2] * size[1]) + id[1]) * size[0]) + id[0];
  }

private:
  const Launch &launch;
  HiddenArguments hidden = {};
  DispatchPacket packet = {};
  Dims clusters = {};
};

} // namespace klsim

#endif
