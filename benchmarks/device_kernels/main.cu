// Checks that our kernels and nvcc's give the same bits, and times them.

#include "../gpu_timing.h"
#include "cuda_kernels.h"
#include "kernels.h"

#include <random>

namespace {

using Launch = void (*)(const Problem &);

struct Contest {
  const char *name;
  Launch ours, nvcc;
  int64_t side = 4096;
};

template <typename Out>
void callOurs(void (*launch)(float *, float *, int64_t, int64_t, int64_t,
                             float *, float *, int64_t, int64_t, int64_t, Out *,
                             Out *, int64_t, int64_t, int64_t, int64_t, void *),
              const Problem &p) {
  int64_t size = p.n * p.n;
  auto *y = reinterpret_cast<Out *>(p.y);
  launch(p.x, p.x, 0, size, 1, p.w, p.w, 0, size, 1, y, y, 0, size, 1, p.n,
         p.stream);
}

template <auto launch>
void ours(const Problem &p) {
  callOurs(launch, p);
}

const Contest contests[] = {
    {"saxpy", ours<launchSaxpy>, peer::launchSaxpy},
    {"gelu", ours<launchGelu>, peer::launchGelu},
    {"softmax", ours<launchSoftmax>, peer::launchSoftmax},
    {"layerNorm", ours<launchLayerNorm>, peer::launchLayerNorm},
    {"reduction", ours<launchReduction>, peer::launchReduction},
    {"scan", ours<launchScan>, peer::launchScan},
    {"histogram", ours<launchHistogram>, peer::launchHistogram},
    {"transpose", ours<launchTranspose>, peer::launchTranspose},
    {"stencil", ours<launchStencil>, peer::launchStencil},
    {"matmul", ours<launchMatmul>, peer::launchMatmul, 2048},
    {"matvec", ours<launchMatvec>, peer::launchMatvec},
    {"convolution", ours<launchConvolution>, peer::launchConvolution},
};

constexpr size_t elements = size_t{4096} * 4096,
                 bytes = elements * sizeof(float);

float *randomBuffer(unsigned seed) {
  std::minstd_rand engine(seed);
  std::uniform_real_distribution<float> distribution(-2, 2);
  std::vector<float> values(elements);
  for (float &value : values)
    value = distribution(engine);
  float *buffer = nullptr;
  check(cudaMalloc(&buffer, bytes));
  check(cudaMemcpy(buffer, values.data(), bytes, cudaMemcpyDefault));
  return buffer;
}

std::vector<uint32_t> resultBits(Launch launch, const Problem &problem) {
  std::vector<uint32_t> bits(elements);
  check(cudaMemsetAsync(problem.y, 0, bytes, problem.stream));
  launch(problem);
  check(cudaGetLastError());
  check(cudaStreamSynchronize(problem.stream));
  check(cudaMemcpy(bits.data(), problem.y, bytes, cudaMemcpyDefault));
  return bits;
}

bool agree(const Contest &contest, const Problem &problem) {
  std::vector<uint32_t> expected = resultBits(contest.nvcc, problem);
  return resultBits(contest.ours, problem) == expected &&
         expected != std::vector<uint32_t>(elements);
}

/// On the GPU's clock, with the queue kept full.
double microsecondsOnDevice(Launch launch, const Problem &problem) {
  constexpr int repeats = 10;
  cudaEvent_t start = nullptr, stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  launch(problem);
  check(cudaEventRecord(start, problem.stream));
  for (int i = 0; i < repeats; ++i)
    launch(problem);
  check(cudaEventRecord(stop, problem.stream));
  check(cudaEventSynchronize(stop));
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start, stop));
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  return 1000.0 * milliseconds / repeats;
}

} // namespace

int main() {
  Problem problem{randomBuffer(1), randomBuffer(2), randomBuffer(3), 0,
                  nullptr};
  check(cudaDeviceSynchronize());
  check(cudaStreamCreate(&problem.stream));
  printHeading("Kernel time");
  printf("| Kernel | ours | nvcc | ours / nvcc | Results "
         "|\n|---|---:|---:|---:|---|\n");
  bool allAgree = true;
  for (const Contest &contest : contests) {
    problem.n = contest.side;
    bool same = agree(contest, problem);
    allAgree &= same;
    std::vector<double> times =
        race(21, {[&] { return microsecondsOnDevice(contest.ours, problem); },
                  [&] { return microsecondsOnDevice(contest.nvcc, problem); }});
    printf("| %s | %.1f | %.1f | %.3f | %s |\n", contest.name, times[0],
           times[1], times[0] / times[1], same ? "same bits" : "DIFFER");
  }
  return allAgree ? EXIT_SUCCESS : EXIT_FAILURE;
}
