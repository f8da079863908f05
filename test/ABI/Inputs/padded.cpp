#include "padded.h"

struct Dim3 {
  unsigned x, y, z;
};
extern "C" int __cudaPushCallConfiguration(Dim3, Dim3, unsigned long, void *);
extern "C" int cudaDeviceSynchronize();

int main() {
  __cudaPushCallConfiguration({1, 1, 1}, {1, 1, 1}, 0, nullptr);
  padded({1}, {2}, 3);
  return cudaDeviceSynchronize();
}
