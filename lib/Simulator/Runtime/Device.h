// The simulated device: its kernels, memory, streams and events. Work runs as
// it is enqueued, which is one of the orders that streams allow.

#ifndef KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_DEVICE_H
#define KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_DEVICE_H

#include "Launch.h"

#include <mutex>
#include <unordered_map>

namespace klsim {

class Device {
public:
  enum class Resource : uint8_t { Memory, Stream, Event };

  struct Kernel {
    const Image *image;
    const KernelInfo *info;
    const Chip *chip;
    OptIns optIns;
  };

  /// The process's device, locked for as long as the result lives.
  struct Access {
    std::unique_lock<std::mutex> lock;
    Device *device;

    Device *operator->() const { return device; }
  };
  static Access get();

  void addKernel(const Image &image, const void *key, std::string_view name);
  void removeKernels(const Image &image);
  Kernel *findKernel(const void *key);

  Status create(Resource kind, size_t bytes, void **handle);
  Status destroy(Resource kind, void *handle);
  Status check(Resource kind, void *handle) const;

  /// The fault of an earlier kernel, or else whether `stream` is valid.
  Status checkQueue(void *stream) const;

  Status launch(const void *key, Launch launch, void *stream);

  /// The chip of the image that was registered last.
  const Chip *chip = nullptr;

private:
  std::unordered_map<const void *, Kernel> kernels;
  std::unordered_map<void *, Resource> resources;
  /// As on hardware, a fault spoils the device for good.
  Status fault = Status::Success;
};

} // namespace klsim

#endif
