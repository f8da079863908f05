// The runtime calls, with the C types of the vendors' headers. The C++ compiler
// decides how they are passed, so host code that gets the ABI wrong fails here.

#include "Device.h"
#include "KernelLaunch/Simulator/Runtime.h"

#include <cstring>
#include <span>

using namespace mlir::kl;
using namespace klsim;
using enum Device::Resource;

namespace {
struct Dim3 {
  uint32_t x;
  uint32_t y;
  uint32_t z;

  operator Dims() const { return {x, y, z}; }
};

struct Wrapper {
  uint32_t magic;
  uint32_t version;
  const Image *image;
};

struct LaunchAttribute {
  enum Id : uint32_t { Cooperative = 2, Cluster = 4, Programmatic = 6 } id;
  union alignas(8) {
    std::array<char, 64> padding;
    int enabled;
    Dim3 cluster;
  };
};

struct LaunchConfig {
  Dim3 grid;
  Dim3 block;
  size_t sharedBytes;
  void *stream;
  const LaunchAttribute *attributes;
  uint32_t attributeCount;
};
} // namespace

static const Image *registerImage(const Wrapper *wrapper) {
  const Chip *chip = findChip(wrapper->image->chip);
  uint32_t magic = chip->vendor == Vendor::NVIDIA ? 0x466243B1 : 0x48495046;
  return wrapper->magic == magic && wrapper->version == 1 ? wrapper->image
                                                          : nullptr;
}

static void registerFunction(const Image *image, const void *key, const char *,
                             const char *name) {
  if (image)
    Device::get()->addKernel(*image, key, name);
}

static void unregisterImage(const Image *image) {
  if (image)
    Device::get()->removeKernels(*image);
}

template <bool Cooperative, typename Size>
static Status launchKernel(const void *key, Dim3 grid, Dim3 block,
                           void **arguments, Size sharedBytes, void *stream) {
  return Device::get()->launch(key,
                               {.grid = grid,
                                .block = block,
                                .cooperative = Cooperative,
                                .dynamicSharedBytes = sharedBytes,
                                .arguments = arguments},
                               stream);
}

static Status launchExtended(const LaunchConfig *config, const void *key,
                             void **arguments) {
  Launch launch = {.grid = config->grid,
                   .block = config->block,
                   .dynamicSharedBytes = config->sharedBytes,
                   .arguments = arguments};
  for (const LaunchAttribute &attribute :
       std::span(config->attributes, config->attributeCount)) {
    if (attribute.id == LaunchAttribute::Cluster) {
      launch.cluster = attribute.cluster;
      launch.hasCluster = true;
    } else if (attribute.id == LaunchAttribute::Cooperative) {
      launch.cooperative = attribute.enabled != 0;
    } else if (attribute.id != LaunchAttribute::Programmatic) {
      return Status::InvalidValue;
    }
  }
  return Device::get()->launch(key, launch, config->stream);
}

/// Fills only the first member of `cudaFuncAttributes`.
static Status getFunctionAttributes(size_t *staticSharedBytes,
                                    const void *key) {
  Device::Access device = Device::get();
  const Device::Kernel *kernel = device->findKernel(key);
  if (!kernel)
    return Status::InvalidDeviceFunction;
  *staticSharedBytes = kernel->info->staticSharedBytes;
  return Status::Success;
}

static Status setFunctionAttribute(const void *key, int attribute, int value) {
  constexpr int maxDynamicShared = 8;
  constexpr int nonPortableCluster = 14;
  Device::Access device = Device::get();
  Device::Kernel *kernel = device->findKernel(key);
  if (!kernel)
    return Status::InvalidDeviceFunction;
  if (attribute == nonPortableCluster)
    kernel->optIns.largeClusters = value != 0;
  else if (attribute == maxDynamicShared && value >= 0 &&
           value + static_cast<int64_t>(kernel->info->staticSharedBytes) <=
               kernel->chip->maxSharedBytes)
    kernel->optIns.dynamicSharedBytes = value;
  else
    return Status::InvalidValue;
  return Status::Success;
}

static Status getDevice(int *number) {
  *number = 0;
  return Status::Success;
}

static Status getDeviceAttribute(int *value, int attribute, int number) {
  constexpr int maxSharedWithOptIn = 97;
  const Chip *chip = Device::get()->chip;
  if (attribute != maxSharedWithOptIn || number != 0 || !chip)
    return Status::InvalidValue;
  *value = static_cast<int>(chip->maxSharedBytes);
  return Status::Success;
}

/// Does `work` if the device and `stream` can take it.
template <typename Work>
static Status enqueue(void *stream, Work work) {
  Device::Access device = Device::get();
  Status status = device->checkQueue(stream);
  return status == Status::Success ? work(*device.device) : status;
}

static Status synchronize(void *stream) {
  return Device::get()->checkQueue(stream);
}

static Status allocate(void **memory, size_t bytes, void *stream) {
  return enqueue(stream, [&](Device &device) {
    return device.create(Memory, bytes, memory);
  });
}

static Status release(void *memory, void *stream) {
  return enqueue(stream, [&](Device &device) {
    return memory ? device.destroy(Memory, memory) : Status::Success;
  });
}

static Status copy(void *target, const void *source, size_t bytes, int,
                   void *stream) {
  return enqueue(stream, [&](Device &) {
    std::memmove(target, source, bytes);
    return Status::Success;
  });
}

static Status fill(void *target, int byte, size_t bytes, void *stream) {
  return enqueue(stream, [&](Device &) {
    std::memset(target, byte, bytes);
    return Status::Success;
  });
}

template <Device::Resource Kind>
static Status create(void **handle) {
  return Device::get()->create(Kind, 1, handle);
}

template <Device::Resource Kind>
static Status destroy(void *handle) {
  return Device::get()->destroy(Kind, handle);
}

static Status recordEvent(void *event, void *stream) {
  return enqueue(stream,
                 [&](Device &device) { return device.check(Event, event); });
}

static const char *describe(Status status) {
  switch (status) {
  case Status::Success:
    return "no error";
  case Status::InvalidValue:
    return "invalid argument";
  case Status::OutOfMemory:
    return "out of memory";
  case Status::InvalidConfiguration:
    return "invalid launch configuration";
  case Status::InvalidDeviceFunction:
    return "the kernel is not registered";
  case Status::InvalidHandle:
    return "invalid stream or event";
  case Status::LaunchOutOfResources:
    return "the launch needs too many resources";
  case Status::Assert:
    return "a kernel failed an assertion";
  case Status::LaunchFailure:
    return "a kernel faulted";
  case Status::CooperativeLaunchTooLarge:
    return "the cooperative grid is too large to be resident";
  case Status::InvalidClusterSize:
    return "invalid cluster size";
  }
  return "unknown error";
}

template <typename Function>
static void *address(Function *function) {
  return reinterpret_cast<void *>(function);
}

static void *findRuntimeCall(std::string_view name, bool isHIP) {
  if (name == "LaunchCooperativeKernel")
    return isHIP ? address(launchKernel<true, uint32_t>)
                 : address(launchKernel<true, size_t>);
  if (name == "RegisterFatBinaryEnd")
    return isHIP ? nullptr : address(+[](const Image *) {});
  static const std::unordered_map<std::string_view, void *> calls = {
      {"RegisterFatBinary", address(registerImage)},
      {"RegisterFunction", address(registerFunction)},
      {"UnregisterFatBinary", address(unregisterImage)},
      {"LaunchKernel", address(launchKernel<false, size_t>)},
      {"LaunchKernelExC", address(launchExtended)},
      {"FuncGetAttributes", address(getFunctionAttributes)},
      {"FuncSetAttribute", address(setFunctionAttribute)},
      {"GetDevice", address(getDevice)},
      {"DeviceGetAttribute", address(getDeviceAttribute)},
      {"DeviceSynchronize", address(+[] { return synchronize(nullptr); })},
      {"StreamSynchronize", address(synchronize)},
      {"MallocAsync", address(allocate)},
      {"FreeAsync", address(release)},
      {"MemcpyAsync", address(copy)},
      {"MemsetAsync", address(fill)},
      {"StreamCreate", address(create<Stream>)},
      {"StreamDestroy", address(destroy<Stream>)},
      {"EventCreateWithFlags", address(create<Event>)},
      {"EventDestroy", address(destroy<Event>)},
      {"EventRecord", address(recordEvent)},
      {"StreamWaitEvent", address(+[](void *stream, void *event) {
         return recordEvent(event, stream);
       })},
      {"GetErrorString", address(describe)}};
  auto found = calls.find(name);
  return found == calls.end() ? nullptr : found->second;
}

void *klsim::findSymbol(std::string_view name) {
  if (name.starts_with(emulationPrefix)) {
    const Emulation *emulation =
        findEmulation(name.substr(emulationPrefix.size()));
    return emulation ? emulation->function : nullptr;
  }
  for (std::string_view prefix : {"cuda", "__cuda", "hip", "__hip"})
    if (name.starts_with(prefix))
      return findRuntimeCall(name.substr(prefix.size()),
                             prefix.ends_with("hip"));
  return nullptr;
}
