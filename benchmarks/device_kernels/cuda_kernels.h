#ifndef KL_BENCHMARKS_CUDA_KERNELS_H
#define KL_BENCHMARKS_CUDA_KERNELS_H

#include <cstdint>
#include <cuda_runtime.h>

/// The buffers hold n x n elements, and n is a multiple of 256.
struct Problem {
  float *x, *w, *y;
  int64_t n;
  cudaStream_t stream;
};

namespace peer {
void launchSaxpy(const Problem &p);
void launchGelu(const Problem &p);
void launchSoftmax(const Problem &p);
void launchLayerNorm(const Problem &p);
void launchReduction(const Problem &p);
void launchScan(const Problem &p);
void launchHistogram(const Problem &p);
void launchTranspose(const Problem &p);
void launchStencil(const Problem &p);
void launchMatmul(const Problem &p);
void launchMatvec(const Problem &p);
void launchConvolution(const Problem &p);
} // namespace peer

#endif
