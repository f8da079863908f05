// A libcudart that returns at once, so that what is left of a launch is ours.
// Its one device can use host memory, as a Grace Hopper's can.

// NOLINTBEGIN(bugprone-reserved-identifier): the runtime has these names.
void *__cudaRegisterFatBinary(void *image) { return image; }
void __cudaRegisterFatBinaryEnd(void) {}
void __cudaRegisterFunction(void) {}
void __cudaUnregisterFatBinary(void) {}
// NOLINTEND(bugprone-reserved-identifier)

long launchCount = 0;

int cudaLaunchKernel(void) {
  ++launchCount;
  return 0;
}

int cudaGetDeviceCount(int *count) {
  *count = 1;
  return 0;
}

int cudaDeviceGetAttribute(int *value) {
  *value = 1;
  return 0;
}

const char *cudaGetErrorString(void) { return "no error"; }

#define SUCCEED(name)                                                          \
  int cuda##name(void) { return 0; }
SUCCEED(FuncGetAttributes)
SUCCEED(FuncSetAttribute)
SUCCEED(GetDevice)
SUCCEED(GetLastError)
SUCCEED(LaunchCooperativeKernel)
SUCCEED(LaunchKernelExC)
SUCCEED(StreamSynchronize)
