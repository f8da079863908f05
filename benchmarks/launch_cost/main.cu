// Times chains of small kernels from the first call to the end of the last
// wait.

#include "../gpu_timing.h"
#include "chains.h"

#include <chrono>
#include <cuda.h>

namespace {

// As in chains.mlir.
constexpr int chainLength = 100, threads = 128;

__global__ void increment(int *x) { ++x[threadIdx.x]; }

void checkDriver(CUresult status) {
  if (status == CUDA_SUCCESS)
    return;
  fprintf(stderr, "error: the driver gave status %d\n", status);
  exit(EXIT_FAILURE);
}

/// The driver calls that upstream makes for each blocking `gpu.launch_func`.
void upstreamChain(CUmodule module, int *x) {
  int64_t offset = 0, size = threads, stride = 1;
  void *arguments[] = {static_cast<void *>(&x), static_cast<void *>(&x),
                       &offset, &size, &stride};
  for (int i = 0; i < chainLength; ++i) {
    CUfunction kernel = nullptr;
    CUstream stream = nullptr;
    checkDriver(cuModuleGetFunction(&kernel, module, "increment"));
    checkDriver(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    checkDriver(cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, stream,
                               arguments, nullptr));
    checkDriver(cuStreamSynchronize(stream));
    checkDriver(cuStreamDestroy(stream));
  }
}

void nvccChain(int *x, cudaStream_t stream) {
  for (int i = 0; i < chainLength; ++i)
    increment<<<1, threads, 0, stream>>>(x);
  check(cudaStreamSynchronize(stream));
}

/// Also checks that every launch of the chain ran.
std::function<double()> timed(int *x, const std::function<void()> &chain) {
  return [=] {
    std::vector<int> counts(threads);
    check(cudaMemset(x, 0, threads * sizeof(int)));
    check(cudaDeviceSynchronize());
    auto start = std::chrono::steady_clock::now();
    chain();
    auto stop = std::chrono::steady_clock::now();
    check(
        cudaMemcpy(counts.data(), x, threads * sizeof(int), cudaMemcpyDefault));
    if (counts != std::vector<int>(threads, chainLength)) {
      fprintf(stderr, "error: a chain counted to %d\n", counts[0]);
      exit(EXIT_FAILURE);
    }
    return std::chrono::duration<double, std::micro>(stop - start).count();
  };
}

void printRow(const char *chain, double ours, const char *peer, double theirs) {
  printf("| %s | %.0f | %s | %.0f | %.2fx |\n", chain, ours, peer, theirs,
         theirs / ours);
}

} // namespace

int main() {
  int *x = nullptr;
  cudaStream_t stream = nullptr;
  CUmodule module = nullptr;
  check(cudaMalloc(&x, threads * sizeof(int)));
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  checkDriver(cuModuleLoad(&module, "upstream_kernel.cubin"));

  std::vector<double> times =
      race(201, {
                    timed(x, [&] { blockingChain(x, x, 0, threads, 1); }),
                    timed(x, [&] { upstreamChain(module, x); }),
                    timed(x, [&] { streamChain(x, x, 0, threads, 1, stream); }),
                    timed(x, [&] { graphChain(x, x, 0, threads, 1, stream); }),
                    timed(x, [&] { nvccChain(x, stream); }),
                });
  printHeading("A chain of 100 launches");
  printf(
      "| Ours | Time | Peer | Time | Speed-up |\n|---|---:|---|---:|---:|\n");
  printRow("gpu.launch_func", times[0], "upstream's calls", times[1]);
  printRow("kl.launch", times[2], "nvcc's loop", times[4]);
  printRow("kl.graph", times[3], "nvcc's loop", times[4]);
}
