// The devices, and the images, kernels and variables that are registered.

#include "Calls.h"
#include "MemoryChecks.h"
#include "Report.h"

#include <unordered_map>

using namespace klsim;
using mlir::kl::Vendor;

struct klsim::Wrapper {
  uint32_t magic;
  uint32_t version;
  const Image *image;
};

namespace {
struct Registry {
  struct Kernel {
    Registered registered;
    std::array<OptIns, maxDevices> optIns;
  };

  std::mutex mutex;
  std::unordered_map<const void *, Kernel> kernels;
  std::unordered_map<const void *, std::pair<const Image *, const Variable *>>
      variables;
  /// Of the image that was registered last.
  const Chip *chip = mlir::kl::findChip("sm_90");

  static Registry &get() {
    static auto *registry = new Registry;
    return *registry;
  }
};
} // namespace

const Image *klsim::registerImage(const Wrapper *wrapper) {
  const Image *image = wrapper->image;
  // Objects from nvcc and hipcc register real images, even with no kernels.
  if (wrapper->version != 1 || image->magic != Image::currentMagic)
    return nullptr;
  const Chip *chip = mlir::kl::findChip(image->chip);
  if (wrapper->magic !=
      (chip->vendor == Vendor::NVIDIA ? 0x466243B1 : 0x48495046))
    return nullptr;
  for (const Import &import : image->imports)
    *import.function = findEmulation(import.name)->function;
  for (const Variable &variable : image->variables)
    Heap::get().adopt(Buffer::Kind::Variable, variable.address, variable.bytes,
                      concat("the variable '", variable.name, "'"));
  if (!image->hasChecks)
    areChecksOn = false;
  Registry &registry = Registry::get();
  std::scoped_lock lock(registry.mutex);
  registry.chip = chip;
  return image;
}

void klsim::registerFunction(const Image *image, const void *key, const char *,
                             const char *name) {
  if (!image)
    return;
  const Chip *chip = mlir::kl::findChip(image->chip);
  Registry &registry = Registry::get();
  std::scoped_lock lock(registry.mutex);
  for (const KernelInfo &kernel : image->kernels) {
    if (std::string_view(kernel.name) != name)
      continue;
    int64_t unused = chip->defaultSharedBytes -
                     static_cast<int64_t>(kernel.staticSharedBytes);
    Registry::Kernel &entry = registry.kernels[key] = {{image, &kernel, chip}};
    entry.optIns.fill({std::max<int64_t>(unused, 0)});
  }
}

void klsim::registerVariable(const Image *image, const void *shadow,
                             const char *, const char *name) {
  if (!image)
    return;
  Registry &registry = Registry::get();
  std::scoped_lock lock(registry.mutex);
  for (const Variable &variable : image->variables)
    if (std::string_view(variable.name) == name)
      registry.variables[shadow] = {image, &variable};
}

void klsim::unregisterImage(const Image *image) {
  if (!image)
    return;
  // The code is about to be unloaded.
  Timeline::get().drain();
  flushDeviceOutput();
  for (const Variable &variable : image->variables)
    if (BufferPtr buffer = Heap::get().find(variable.address))
      Heap::get().release(buffer, /*lingers=*/false);
  Registry &registry = Registry::get();
  std::scoped_lock lock(registry.mutex);
  std::erase_if(registry.kernels, [&](const auto &entry) {
    return entry.second.registered.image == image;
  });
  std::erase_if(registry.variables,
                [&](const auto &entry) { return entry.second.first == image; });
}

std::optional<Registered> klsim::findKernel(const void *key) {
  Registry &registry = Registry::get();
  std::scoped_lock lock(registry.mutex);
  auto found = registry.kernels.find(key);
  if (found == registry.kernels.end())
    return std::nullopt;
  Registered registered = found->second.registered;
  registered.optIns = found->second.optIns[HostThread::get().device];
  return registered;
}

const Variable *klsim::findVariable(const void *shadow) {
  Registry &registry = Registry::get();
  std::scoped_lock lock(registry.mutex);
  auto found = registry.variables.find(shadow);
  return found == registry.variables.end() ? nullptr : found->second.second;
}

Status klsim::getKernel(const void **kernel, const void *key) {
  *kernel = key;
  return Status::Success;
}

/// Fills only the first member of `cudaFuncAttributes`.
Status klsim::getFunctionAttributes(size_t *staticSharedBytes,
                                    const void *key) {
  std::optional<Registered> registered = findKernel(key);
  if (!registered)
    return Status::InvalidDeviceFunction;
  *staticSharedBytes = registered->kernel->staticSharedBytes;
  return Status::Success;
}

Status klsim::setFunctionAttribute(const void *key, int attribute, int value) {
  constexpr int maxDynamicShared = 8;
  constexpr int preferredCarveOut = 9;
  constexpr int nonPortableCluster = 14;
  Registry &registry = Registry::get();
  std::scoped_lock lock(registry.mutex);
  auto found = registry.kernels.find(key);
  if (found == registry.kernels.end())
    return Status::InvalidDeviceFunction;
  const Registered &registered = found->second.registered;
  OptIns &optIns = found->second.optIns[HostThread::get().device];
  if (attribute == nonPortableCluster)
    optIns.largeClusters = value != 0;
  else if (attribute == maxDynamicShared && value >= 0 &&
           value + static_cast<int64_t>(registered.kernel->staticSharedBytes) <=
               registered.chip->maxSharedBytes)
    optIns.dynamicSharedBytes = value;
  else if (attribute != preferredCarveOut)
    return Status::InvalidValue;
  return Status::Success;
}

static bool isDevice(int number) {
  return static_cast<unsigned>(number) < getSettings().devices;
}

Status klsim::getDeviceCount(int *count) {
  *count = static_cast<int>(getSettings().devices);
  return Status::Success;
}

Status klsim::getDevice(int *number) {
  *number = static_cast<int>(HostThread::get().device);
  return Status::Success;
}

Status klsim::setDevice(int number) {
  if (!isDevice(number))
    return Status::InvalidDevice;
  HostThread::get().device = number;
  return Status::Success;
}

Status klsim::enablePeerAccess(int peer, unsigned) {
  if (!isDevice(peer))
    return Status::InvalidDevice;
  allowPeerAccess(HostThread::get().device, peer);
  return Status::Success;
}

static Status getAttribute(int *value, int attribute, int device, bool isHIP) {
  if (!isDevice(device))
    return Status::InvalidDevice;
  Registry &registry = Registry::get();
  std::scoped_lock lock(registry.mutex);
  const Chip &chip = *registry.chip;
  struct Answer {
    int cuda;
    int hip;
    int64_t value;
  };
  const Answer answers[] = {
      {1, 56, chip.maxBlockThreads},
      {8, 74, chip.defaultSharedBytes},
      {10, 87, chip.waveSize},
      {16, 63, multiprocessors},
      {39, 57, chip.residentThreads},
      {75, 23, chip.version / (isHIP ? 1000 : 10)},
      {76, 61, (isHIP ? chip.version / 100 : chip.version) % 10},
      {95, 10, /*cooperative launch*/ 1},
      {97, 75, chip.maxSharedBytes}};
  for (const Answer &answer : answers)
    if ((isHIP ? answer.hip : answer.cuda) == attribute) {
      *value = static_cast<int>(answer.value);
      return Status::Success;
    }
  return Status::InvalidValue;
}

Status klsim::getCUDAAttribute(int *value, int attribute, int device) {
  return getAttribute(value, attribute, device, /*isHIP=*/false);
}

Status klsim::getHIPAttribute(int *value, int attribute, int device) {
  return getAttribute(value, attribute, device, /*isHIP=*/true);
}
