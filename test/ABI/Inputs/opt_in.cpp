// Launches two kernels that need the opt-in, on each of three devices.

#include <atomic>
#include <cstdio>
#include <thread>
#include <vector>

extern "C" {
int cudaSetDevice(int);
int cudaDeviceSynchronize();
int launch_both(long sharedBytes);
}

static std::atomic<int> failures;

static void launchOnEach(int first, long sharedBytes) {
  for (int step = 0; step < 9; ++step) {
    failures += cudaSetDevice((first + step) % 3) != 0;
    failures += launch_both(sharedBytes + step) != 0;
    failures += cudaDeviceSynchronize() != 0;
  }
}

int main(int argc, char **) {
  std::fputs("small\n", stderr);
  launchOnEach(0, 1024);
  std::fputs("large\n", stderr);
  std::vector<std::thread> threads(argc > 1 ? 12 : 1);
  int first = 0;
  for (std::thread &thread : threads)
    thread = std::thread(launchOnEach, first++, 60000);
  for (std::thread &thread : threads)
    thread.join();
  std::fputs("larger\n", stderr);
  launchOnEach(0, 200000);
  std::fprintf(stderr, "%d failures\n", failures.load());
}
