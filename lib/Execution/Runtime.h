#ifndef KERNELLAUNCH_LIB_EXECUTION_RUNTIME_H
#define KERNELLAUNCH_LIB_EXECUTION_RUNTIME_H

#include "KernelLaunch/Execution/Devices.h"

namespace mlir::kl {

/// The calls of a placement's runtime that we make ourselves.
class Runtime {
public:
  /// The runtime's library must be loaded already.
  explicit Runtime(const Placement &placement);

  /// The text for a failed call's status. Also takes the error off the runtime,
  /// where a framework would find it and blame its own next launch.
  std::string takeError(int status) const;

  /// What kind of memory the runtime has at `address`, as `KlArray` says it.
  struct Memory {
    int32_t kind;
    int32_t device = 0;
  };
  Memory locate(void *address) const;
  /// Frees what `locate` finds, which for host memory is `malloc`'s.
  void release(void *address) const;

  /// Whether kernels on the first GPU can use any host memory.
  bool reachesHostMemory() const;

  int (*getDevice)(int *);
  int (*setDevice)(int);
  int (*synchronizeStream)(void *);
  int (*synchronizeDevice)();
  Vendor vendor;
  int deviceCount = 0;

  /// The calls of CUDA's driver, or nulls if it is not in use.
  struct Driver {
    int (*retainContext)(void **, int);
    int (*releaseContext)(int);
    int (*pushContext)(void *);
    int (*popContext)(void **);
  } driver = {};

private:
  int (*getAttribute)(int *, int, int);
  int (*getPointerAttributes)(void *, const void *);
  int (*freeDeviceMemory)(void *);
  int (*freePinnedMemory)(void *);
  int (*getLastError)();
  const char *(*getErrorString)(int);
  /// ROCm 5 numbers the kinds of memory from 0.
  int firstMemoryKind = 1;
};

/// Makes a device current while it exists.
class DeviceScope {
public:
  /// A negative `device` is the current one.
  DeviceScope(const Runtime &runtime, int device) : runtime(runtime) {
    if (device < 0 || (device == 0 && runtime.deviceCount == 1))
      return;
    int current = 0;
    status = runtime.getDevice(&current);
    if (status != 0 || current == device)
      return;
    enter(device, current);
  }
  DeviceScope(const DeviceScope &) = delete;
  DeviceScope &operator=(const DeviceScope &) = delete;
  ~DeviceScope() {
    if (previous >= 0)
      leave();
  }

  int status = 0;

private:
  void enter(int device, int current);
  void leave();

  const Runtime &runtime;
  int previous = -1;
  /// The device whose context was pushed, if any.
  int pushed = -1;
};

} // namespace mlir::kl

#endif
