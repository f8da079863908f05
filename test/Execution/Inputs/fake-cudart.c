// A runtime with an sm_86 device, for programs that have no kernels.

enum { MAJOR = 75 };

int cudaDeviceGetAttribute(int *value, int attribute, int device) {
  *value = attribute == MAJOR ? 8 : 6;
  return device;
}

const char *cudaGetErrorString(int status) { return status ? "error" : "none"; }
