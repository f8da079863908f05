#include "Device.h"

#include <bit>
#include <cstdlib>
#include <span>

using namespace mlir::kl;
using namespace klsim;

Device::Access Device::get() {
  // Never destroyed: programs unregister their images as the process exits.
  static auto *mutex = new std::mutex;
  static auto *device = new Device;
  return {std::unique_lock(*mutex), device};
}

void Device::addKernel(const Image &image, const void *key,
                       std::string_view name) {
  chip = findChip(image.chip);
  for (const KernelInfo &info : std::span(image.kernels, image.kernelCount)) {
    if (info.name != name)
      continue;
    int64_t unused =
        chip->defaultSharedBytes - static_cast<int64_t>(info.staticSharedBytes);
    kernels[key] = {&image, &info, chip, {std::max<int64_t>(unused, 0)}};
  }
}

void Device::removeKernels(const Image &image) {
  std::erase_if(
      kernels, [&](const auto &entry) { return entry.second.image == &image; });
}

Device::Kernel *Device::findKernel(const void *key) {
  auto found = kernels.find(key);
  return found == kernels.end() ? nullptr : &found->second;
}

Status Device::create(Resource kind, size_t bytes, void **handle) {
  constexpr size_t alignment = 256;
  if (posix_memalign(handle, alignment, bytes) != 0)
    return Status::OutOfMemory;
  resources[*handle] = kind;
  return Status::Success;
}

Status Device::check(Resource kind, void *handle) const {
  auto found = resources.find(handle);
  if (found != resources.end() && found->second == kind)
    return Status::Success;
  return kind == Resource::Memory ? Status::InvalidValue
                                  : Status::InvalidHandle;
}

Status Device::destroy(Resource kind, void *handle) {
  Status status = check(kind, handle);
  if (status == Status::Success) {
    resources.erase(handle);
    std::free(handle);
  }
  return status;
}

Status Device::checkQueue(void *stream) const {
  // The default, legacy and per-thread streams.
  constexpr uintptr_t lastBuiltInStream = 2;
  if (fault != Status::Success ||
      std::bit_cast<uintptr_t>(stream) <= lastBuiltInStream)
    return fault;
  return check(Resource::Stream, stream);
}

Status Device::launch(const void *key, Launch launch, void *stream) {
  if (Status status = checkQueue(stream); status != Status::Success)
    return status;
  const Kernel *kernel = findKernel(key);
  if (!kernel)
    return Status::InvalidDeviceFunction;
  launch.kernel = kernel->info;
  launch.chip = kernel->chip;
  Status status = validate(launch, kernel->optIns);
  // A kernel's fault shows in later calls, not in its own launch.
  if (status == Status::Success)
    fault = run(launch);
  return status;
}
