// The kernels of kernels.mlir.

#define PARAMETERS                                                             \
  global const float *x, global const float *y, global float *out, ulong n

kernel void axpy(PARAMETERS) {
  size_t i = get_global_id(0);
  if (i < n)
    out[i] = 2.0f * x[i] + y[i];
}

kernel void stencil(PARAMETERS) {
  size_t column = get_global_id(0), row = get_global_id(1), pitch = n + 2;
  size_t i = (row + 1) * pitch + column + 1;
  out[row * n + column] =
      x[i] + x[i - pitch] + x[i + pitch] + x[i - 1] + x[i + 1];
}

kernel void matmul(PARAMETERS) {
  local float left[16][16], right[16][16];
  size_t tx = get_local_id(0), ty = get_local_id(1);
  size_t column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (size_t start = 0; start < n; start += 16) {
    left[ty][tx] = x[row * n + start + tx];
    right[ty][tx] = y[(start + ty) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k)
      sum += left[ty][k] * right[k][tx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * n + column] = sum;
}

// OpenCL 1.2 has no shuffles.
kernel void reduction(PARAMETERS) {
  local float sums[256];
  size_t thread = get_local_id(0);
  sums[thread] = x[get_global_id(0)];
  for (size_t distance = 128; distance > 0; distance /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (thread < distance)
      sums[thread] += sums[thread + distance];
  }
  if (thread == 0)
    out[get_group_id(0)] = sums[0];
}
