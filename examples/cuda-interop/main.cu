#include <cstdint>
#include <cstdio>
#include <cstdlib>

// Declares `iota` and `square_all`. The build makes it from kernels.mlir.
#include "kernels.h"

// kernels.mlir launches this.
extern "C" __global__ void square(float *x, int64_t size) {
  int64_t id = (int64_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (id < size)
    x[id] *= x[id];
}

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "error: %s\n", cudaGetErrorString(status));
    std::exit(1);
  }
}

int main() {
  constexpr int size = 1000;
  float *x = nullptr;
  cudaStream_t stream = nullptr;
  check(cudaMalloc(&x, size * sizeof(float)));
  check(cudaStreamCreate(&stream));

  iota<<<(size + 255) / 256, 256, 0, stream>>>(x, size);
  check(cudaGetLastError());
  square_all(x, size, stream);

  float last = 0;
  check(cudaMemcpy(&last, x + size - 1, sizeof last, cudaMemcpyDeviceToHost));
  std::printf("%d squared is %g\n", size - 1, last);
  check(cudaStreamDestroy(stream));
  check(cudaFree(x));
}
