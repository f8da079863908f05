extern "C" __global__ void axpy(float a, const float *x, const float *y,
                                float *out, long long n) {
  long long i = (static_cast<long long>(blockIdx.x) * blockDim.x) + threadIdx.x;
  if (i < n)
    out[i] = (a * x[i]) + y[i];
}
