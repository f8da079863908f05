#include "bare_runtime.h"

extern "C" {
__device__ int offset = 100;
__device__ int square(int);

__device__ int polynomial(int x) { return square(x) + offset; }
}
