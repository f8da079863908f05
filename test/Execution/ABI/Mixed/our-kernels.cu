// gpu-check and lit generate the header from the .mlir file.
#include "our-kernels.h"

#include <cstdio>
#include <cstdlib>

namespace shapes {
struct Terms {
  char tag;
  int values[5];
  double unused;
};
__global__ void add(int *, Terms, bool);
} // namespace shapes

static void check(int status) {
  if (status != 0) {
    std::fprintf(stderr, "error %d\n", status);
    std::exit(1);
  }
}

static void show(const char *step, const int *device) {
  int x[4] = {};
  check(cudaGetLastError());
  check(cudaMemcpy(x, device, sizeof x, cudaMemcpyDeviceToHost));
  std::printf("%s: %d %d %d %d\n", step, x[0], x[1], x[2], x[3]);
}

int main() {
  int *x = nullptr;
  cudaStream_t stream = nullptr;
  check(cudaMalloc(&x, 4 * sizeof(int)));
  check(cudaStreamCreate(&stream));

  const int offsets[] = {100, 200, 300, 400};
  check(cudaMemcpyToSymbol(lane_offsets, offsets, sizeof offsets));
  fill<<<3, 2>>>(x, 4, -2);
  show("fill", x);
  shapes::add<<<1, 4, 0, stream>>>(x, {'t', {1, 2, 3, 4, 5}, 0.5}, true);
  show("add", x);
  // The stub opts in to more than 48 KiB.
  reverse<<<1, 4, 60016>>>(x, 60000);
  show("reverse", x);
  unpack<<<1, 1>>>(x, {{5, 6}}, {{7, 8, 9, 10}});
  show("unpack", x);

  int64_t size = 4;
  int16_t step = 7;
  void *arguments[] = {static_cast<void *>(&x), &size, &step};
  check(cudaLaunchKernel(reinterpret_cast<const void *>(&fill), 1, 4, arguments,
                         0, stream));
  show("by key", x);

  count<<<dim3(1, 2), dim3(2, 1, 3)>>>();
  check(launch_given(reinterpret_cast<const void *>(&count), 5, stream));
  void (*volatile pointer)() = count;
  pointer<<<1, 1>>>();
  int total = 0;
  check(cudaMemcpyFromSymbol(&total, launches, sizeof total));
  std::printf("launches: %d\n", total);

  count<<<1, 2048>>>();
  std::printf("too many threads: %s\n", cudaGetLastError() ? "refused" : "ran");
  check(cudaStreamDestroy(stream));
  check(cudaFree(x));
}
