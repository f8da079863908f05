// As much of the vendors' headers as clang needs for `<<<>>>`, for any host.

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __constant__ __attribute__((constant))

struct dim3 {
  unsigned x, y, z;
};

#define DECLARE_RUNTIME(api, perThread)                                        \
  int __##api##PushCallConfiguration(dim3, dim3, unsigned long, void *);       \
  int api##ConfigureCall(dim3, dim3, unsigned long, void *);                   \
  int api##LaunchKernel(const void *, dim3, dim3, void **, unsigned long,      \
                        void *);                                               \
  int api##LaunchKernel##perThread(const void *, dim3, dim3, void **,          \
                                   unsigned long, void *);

extern "C" {
DECLARE_RUNTIME(cuda, _ptsz)
DECLARE_RUNTIME(hip, _spt)
}
