// What the benchmarks that run on a GPU share.

#ifndef KL_BENCHMARKS_GPU_TIMING_H
#define KL_BENCHMARKS_GPU_TIMING_H

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <functional>
#include <vector>

inline void check(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  fprintf(stderr, "error: %s\n", cudaGetErrorString(status));
  exit(EXIT_FAILURE);
}

inline void printHeading(const char *title) {
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0));
  printf("\n%s on %s: median microseconds\n\n", title, device.name);
}

/// Takes turns, so that drift hits all alike, and gives each one's median.
inline std::vector<double>
race(int rounds, const std::vector<std::function<double()>> &entrants) {
  std::vector<std::vector<double>> samples(entrants.size());
  for (int round = 0; round < rounds; ++round)
    for (size_t i = 0; i < entrants.size(); ++i)
      samples[i].push_back(entrants[i]());
  std::vector<double> medians;
  for (std::vector<double> &times : samples) {
    std::sort(times.begin(), times.end());
    medians.push_back(times[times.size() / 2]);
  }
  return medians;
}

#endif
