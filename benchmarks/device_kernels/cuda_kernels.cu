// The kernels of kernels.mlir, line for line. Indices have 64 bits, as there.

#include "cuda_kernels.h"

#include <cmath>

namespace {

constexpr unsigned allLanes = ~0U;

__device__ int64_t globalId() {
  return int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ float warpSum(float v) {
  for (int step = 0; step < 5; ++step)
    v += __shfl_xor_sync(allLanes, v, 1 << step);
  return v;
}

__device__ float warpMax(float v) {
  for (int step = 0; step < 5; ++step)
    v = fmaxf(v, __shfl_xor_sync(allLanes, v, 1 << step));
  return v;
}

__global__ void saxpy(const float *x, const float *w, float *y, float a,
                      int64_t size) {
  int64_t i = globalId();
  if (i < size)
    y[i] = a * x[i] + w[i];
}

__global__ void gelu(const float *x, float *y, int64_t size) {
  int64_t i = globalId();
  if (i < size)
    y[i] = 0.5f * x[i] * (1.0f + erff(x[i] * 0.70710678f));
}

__global__ void softmax(const float *x, float *y, int64_t n) {
  int64_t lane = threadIdx.x, start = blockIdx.x * n;
  float max = -INFINITY, sum = 0;
  for (int64_t j = lane; j < n; j += 32)
    max = fmaxf(max, x[start + j]);
  max = warpMax(max);
  for (int64_t j = lane; j < n; j += 32)
    sum += expf(x[start + j] - max);
  sum = warpSum(sum);
  for (int64_t j = lane; j < n; j += 32)
    y[start + j] = expf(x[start + j] - max) / sum;
}

__global__ void layerNorm(const float *x, const float *w, float *y, int64_t n) {
  int64_t lane = threadIdx.x, start = blockIdx.x * n;
  float count = static_cast<float>(n), sum = 0, squares = 0;
  for (int64_t j = lane; j < n; j += 32)
    sum += x[start + j];
  float mean = warpSum(sum) / count;
  for (int64_t j = lane; j < n; j += 32)
    squares += (x[start + j] - mean) * (x[start + j] - mean);
  float deviation = sqrtf(warpSum(squares) / count + 1e-5f);
  for (int64_t j = lane; j < n; j += 32)
    y[start + j] = (x[start + j] - mean) / deviation * w[j];
}

/// One sum for each block.
__global__ void reduction(const float *x, float *y, int64_t size) {
  __shared__ float sums[8];
  int64_t thread = threadIdx.x, stride = int64_t{gridDim.x} * blockDim.x;
  float sum = 0;
  for (int64_t j = globalId(); j < size; j += stride)
    sum += x[j];
  sum = warpSum(sum);
  if (thread % 32 == 0)
    sums[thread / 32] = sum;
  __syncthreads();
  if (thread == 0) {
    float total = 0;
    for (float part : sums)
      total += part;
    y[blockIdx.x] = total;
  }
}

/// Prefix sums within each block.
__global__ void scan(const float *x, float *y) {
  __shared__ float sums[8];
  int64_t i = globalId(), lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  float v = x[i];
  for (int64_t step = 0; step < 5; ++step) {
    int64_t distance = int64_t{1} << step;
    float other = __shfl_up_sync(allLanes, v, distance);
    v = lane >= distance ? v + other : v;
  }
  if (lane == 31)
    sums[warp] = v;
  __syncthreads();
  for (int64_t j = 0; j < warp; ++j)
    v += sums[j];
  y[i] = v;
}

__global__ void histogram(const float *x, int *y, int64_t size) {
  __shared__ int bins[256];
  int64_t thread = threadIdx.x, stride = int64_t{gridDim.x} * blockDim.x;
  bins[thread] = 0;
  __syncthreads();
  for (int64_t j = globalId(); j < size; j += stride)
    atomicAdd(&bins[static_cast<int>(x[j] * 128.0f) & 255], 1);
  __syncthreads();
  atomicAdd(&y[thread], bins[thread]);
}

__global__ void transpose(const float *x, float *y, int64_t n) {
  __shared__ float tile[32][33];
  int64_t tx = threadIdx.x, ty = threadIdx.y;
  int64_t left = int64_t{blockIdx.x} * 32, top = int64_t{blockIdx.y} * 32;
  for (int64_t j = 0; j < 32; j += 8)
    tile[ty + j][tx] = x[(top + ty + j) * n + left + tx];
  __syncthreads();
  for (int64_t j = 0; j < 32; j += 8)
    y[(left + ty + j) * n + top + tx] = tile[tx][ty + j];
}

__global__ void stencil(const float *x, float *y, int64_t n) {
  int64_t row = blockIdx.y, column = globalId();
  if (row > 0 && row < n - 1 && column > 0 && column < n - 1) {
    int64_t at = row * n + column;
    y[at] = 0.2f * (x[at] + x[at - n] + x[at + n] + x[at - 1] + x[at + 1]);
  }
}

__global__ void matmul(const float *x, const float *w, float *y, int64_t n) {
  __shared__ float a[16][16], b[16][16];
  int64_t tx = threadIdx.x, ty = threadIdx.y;
  int64_t row = int64_t{blockIdx.y} * 16 + ty,
          column = int64_t{blockIdx.x} * 16 + tx;
  float sum = 0;
  for (int64_t k0 = 0; k0 < n; k0 += 16) {
    a[ty][tx] = x[row * n + k0 + tx];
    b[ty][tx] = w[(k0 + ty) * n + column];
    __syncthreads();
    for (int64_t k = 0; k < 16; ++k)
      sum = fmaf(a[ty][k], b[k][tx], sum);
    __syncthreads();
  }
  y[row * n + column] = sum;
}

__global__ void matvec(const float *x, const float *w, float *y, int64_t n) {
  int64_t lane = threadIdx.x, start = blockIdx.x * n;
  float sum = 0;
  for (int64_t j = lane; j < n; j += 32)
    sum = fmaf(x[start + j], w[j], sum);
  sum = warpSum(sum);
  if (lane == 0)
    y[blockIdx.x] = sum;
}

__global__ void convolution(const float *x, const float *w, float *y,
                            int64_t size, int64_t taps) {
  int64_t i = globalId();
  if (i + taps <= size) {
    float sum = 0;
    for (int64_t j = 0; j < taps; ++j)
      sum = fmaf(x[i + j], w[j], sum);
    y[i] = sum;
  }
}

} // namespace

namespace peer {

void launchSaxpy(const Problem &p) {
  saxpy<<<p.n * p.n / 256, 256, 0, p.stream>>>(p.x, p.w, p.y, 2.5f, p.n * p.n);
}

void launchGelu(const Problem &p) {
  gelu<<<p.n * p.n / 256, 256, 0, p.stream>>>(p.x, p.y, p.n * p.n);
}

void launchSoftmax(const Problem &p) {
  softmax<<<p.n, 32, 0, p.stream>>>(p.x, p.y, p.n);
}

void launchLayerNorm(const Problem &p) {
  layerNorm<<<p.n, 32, 0, p.stream>>>(p.x, p.w, p.y, p.n);
}

void launchReduction(const Problem &p) {
  reduction<<<1024, 256, 0, p.stream>>>(p.x, p.y, p.n * p.n);
}

void launchScan(const Problem &p) {
  scan<<<p.n * p.n / 256, 256, 0, p.stream>>>(p.x, p.y);
}

void launchHistogram(const Problem &p) {
  histogram<<<1024, 256, 0, p.stream>>>(p.x, reinterpret_cast<int *>(p.y),
                                        p.n * p.n);
}

void launchTranspose(const Problem &p) {
  transpose<<<dim3(p.n / 32, p.n / 32), dim3(32, 8), 0, p.stream>>>(p.x, p.y,
                                                                    p.n);
}

void launchStencil(const Problem &p) {
  stencil<<<dim3(p.n / 256, p.n), 256, 0, p.stream>>>(p.x, p.y, p.n);
}

void launchMatmul(const Problem &p) {
  matmul<<<dim3(p.n / 16, p.n / 16), dim3(16, 16), 0, p.stream>>>(p.x, p.w, p.y,
                                                                  p.n);
}

void launchMatvec(const Problem &p) {
  matvec<<<p.n, 32, 0, p.stream>>>(p.x, p.w, p.y, p.n);
}

void launchConvolution(const Problem &p) {
  convolution<<<p.n * p.n / 256, 256, 0, p.stream>>>(p.x, p.w, p.y, p.n * p.n,
                                                     9);
}

} // namespace peer
