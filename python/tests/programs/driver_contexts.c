// A libcuda with a stack of contexts. Each device's context is its number
// plus 1.

// NOLINTBEGIN(misc-use-internal-linkage,readability-identifier-naming)

// What the tests read.
long lastPushed = 0;
long depth = 0;
long retained = 0;

int cuDevicePrimaryCtxRetain(long *context, int device) {
  ++retained;
  *context = device + 1;
  return 0;
}

int cuDevicePrimaryCtxRelease_v2(void) {
  --retained;
  return 0;
}

int cuCtxPushCurrent_v2(long context) {
  ++depth;
  lastPushed = context;
  return 0;
}

int cuCtxPopCurrent_v2(void) {
  --depth;
  return 0;
}

// NOLINTEND(misc-use-internal-linkage,readability-identifier-naming)
