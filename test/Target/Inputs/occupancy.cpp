// Prints the resident blocks by NVIDIA's calculator. Its arguments are the
// chip's number, threads and shared KiB, then the kernel's registers, shared
// bytes and block size.

#include <cuda_occupancy.h>

#include <cstdio>
#include <string>

int main(int, char **argv) {
  constexpr size_t kib = 1024;
  auto argument = [&](int place) { return std::stoi(argv[place]); };
  cudaOccDeviceProp chip;
  chip.computeMajor = argument(1) / 10;
  chip.computeMinor = argument(1) % 10;
  chip.maxThreadsPerBlock = 1024;
  chip.maxThreadsPerMultiprocessor = argument(2);
  chip.regsPerBlock = chip.regsPerMultiprocessor = 65536;
  chip.warpSize = 32;
  chip.numSms = 1;
  chip.sharedMemPerBlock = 48 * kib;
  chip.sharedMemPerMultiprocessor = argument(3) * kib;
  chip.reservedSharedMemPerBlock = chip.computeMajor >= 8 ? kib : 0;
  chip.sharedMemPerBlockOptin =
      chip.sharedMemPerMultiprocessor - chip.reservedSharedMemPerBlock;
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = 1024;
  kernel.numRegs = argument(4);
  kernel.sharedSizeBytes = argument(5);
  cudaOccDeviceState state;
  cudaOccResult result = {};
  cudaOccError error = cudaOccMaxActiveBlocksPerMultiprocessor(
      &result, &chip, &kernel, &state, argument(6), 0);
  std::printf("%d\n", result.activeBlocksPerMultiprocessor);
  return error;
}
