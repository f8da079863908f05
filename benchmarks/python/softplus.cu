extern "C" __global__ void softplus(const float *x, long long n, float *out) {
  float sum = 0;
  for (long long i = threadIdx.x; i < n; i += blockDim.x)
    sum += logf(expf(x[i]) + 1);
  out[threadIdx.x] = sum;
}
