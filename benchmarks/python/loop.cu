// The floor under any launch from Python.

#include "axpy.cu" // NOLINT(bugprone-suspicious-include): NVRTC takes it too.

extern "C" void launchMany(int count, const float *x, const float *y,
                           float *out, long long n) {
  for (int index = 0; index < count; ++index)
    axpy<<<1, static_cast<unsigned>(n)>>>(2, x, y, out, n);
}
