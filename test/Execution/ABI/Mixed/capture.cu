#include <cstdio>
#include <cstdlib>

extern "C" void enqueue(int *allocated, int *total, long offset, cudaStream_t);

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    std::exit(1);
  }
}

static void show(const char *step, const int *device) {
  int total = 0;
  check(cudaMemcpy(&total, device, sizeof total, cudaMemcpyDeviceToHost));
  std::printf("%s: %d\n", step, total);
}

int main() {
  int *total = nullptr;
  cudaStream_t stream = nullptr;
  check(cudaMalloc(&total, sizeof(int)));
  check(cudaMemset(total, 0, sizeof(int)));
  check(cudaStreamCreate(&stream));

  cudaGraph_t graph = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  enqueue(total, total, 0, stream);
  check(cudaStreamEndCapture(stream, &graph));
  show("captured", total);

  cudaGraphExec_t replay = nullptr;
  check(cudaGraphInstantiateWithFlags(&replay, graph, 0));
  check(cudaGraphLaunch(replay, stream));
  check(cudaGraphLaunch(replay, stream));
  show("replayed twice", total);
}
