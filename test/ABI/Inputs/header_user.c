// Valid as C, C++, CUDA and HIP.

#include "declarations.h"

#include <assert.h>
#include <stddef.h>

static_assert(sizeof(records_arg0_t) == 24, "");
static_assert(offsetof(records_arg0_t, field2) == 16, "");
static_assert(sizeof(records_arg1_t) == 5, "");
static_assert(__alignof__(records_arg2_t) == 32, "");
static_assert(__alignof__(records_arg3_t) == 16, "");
static_assert(sizeof(records_arg4_t) == 16, "");
static_assert(sizeof(weights) == 24, "");

int use(float *x) {
#if defined(__CUDACC__) || defined(__HIP__)
  // clang-format off
  buffers<<<1, 1>>>(x, 4, x, 1, 2);
  // clang-format on
#endif
  return run(x, x, 0, 4, 1, NULL, NULL, (const void *)&buffers);
}
