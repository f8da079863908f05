#include "bare_runtime.h"

struct Small {
  char a;
  short b;
};
struct Pair {
  int a;
  double b;
};
struct Floats {
  float a[3];
};
struct alignas(16) Int4 {
  int x, y, z, w;
};
struct Large {
  long a[3];
};

extern "C" {
__global__ void scalars(int, long, float, double, void *, __int128) {}
__global__ void records(Small, Pair, Floats, Large) {}
__global__ void vectors(Int4) {}
}
