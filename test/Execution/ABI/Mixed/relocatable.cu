// gpu-check: rdc

#include <cstdio>

extern "C" {
extern __device__ int our_factor;
__device__ int our_increment(int);

__device__ int their_offset = 100;
__device__ int their_square(int x) { return x * x; }

__global__ void theirs(int x) {
  printf("theirs: %d\n", our_increment(x) * our_factor);
}
}
