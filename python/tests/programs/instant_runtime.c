// A libcudart that returns at once, so that what is left of a launch is ours.
// Its device can use host memory, as a Grace Hopper's can.

// NOLINTBEGIN(bugprone-reserved-identifier,misc-use-internal-linkage,readability-identifier-naming)

// What the tests read.
long launchCount = 0;
long launchStream = 0;
long launchDevice = 0;
long currentDevice = 0;
long waitCount = 0;

struct Dim3 {
  unsigned sizes[3];
};

int cudaLaunchKernel(void *kernel, struct Dim3 grid, struct Dim3 block,
                     void **arguments, long sharedBytes, long stream) {
  ++launchCount;
  launchStream = stream;
  launchDevice = currentDevice;
  return 0;
}

int cudaStreamSynchronize(void) {
  ++waitCount;
  return 0;
}

int cudaDeviceSynchronize(void) { return cudaStreamSynchronize(); }

int cudaGetDevice(int *device) {
  *device = (int)currentDevice;
  return 0;
}

int cudaSetDevice(int device) {
  currentDevice = device;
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
int cudaFuncGetAttributes(void) { return 0; }
int cudaFuncSetAttribute(void) { return 0; }
int cudaGetLastError(void) { return 0; }
int cudaLaunchCooperativeKernel(void) { return 0; }
int cudaLaunchKernelExC(void) { return 0; }
void *__cudaRegisterFatBinary(void *image) { return image; }
void __cudaRegisterFatBinaryEnd(void) {}
void __cudaRegisterFunction(void) {}
void __cudaUnregisterFatBinary(void) {}

// NOLINTEND(bugprone-reserved-identifier,misc-use-internal-linkage,readability-identifier-naming)
