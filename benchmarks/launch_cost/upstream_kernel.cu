// The kernel of chains.mlir with upstream's parameters: a whole descriptor.

#include <cstdint>

extern "C" __global__ void increment(int * /*allocated*/, int *aligned,
                                     int64_t /*offset*/, int64_t /*size*/,
                                     int64_t /*stride*/) {
  ++aligned[threadIdx.x];
}
