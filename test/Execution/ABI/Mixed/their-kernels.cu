struct Range {
  short first;
  double step;
  long base;
};

struct alignas(8) Factor {
  float x, y;
};

extern "C" __global__ void iota(int *x, long size, Range range) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id < size)
    x[id] = static_cast<int>(range.base + range.first) +
            static_cast<int>(id * range.step);
}

__global__ void scale(int *x, signed char offset, Factor factor) {
  x[threadIdx.x] =
      x[threadIdx.x] * static_cast<int>(factor.x * factor.y) + offset;
}

namespace steps {
__global__ void reverse(int *x) {
  extern __shared__ int staged[];
  staged[14000 + threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = staged[14003 - threadIdx.x];
}
} // namespace steps

extern "C" __global__ void negate(int *x) { x[threadIdx.x] = -x[threadIdx.x]; }
