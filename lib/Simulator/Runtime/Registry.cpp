// The images, kernels and variables that are registered.

#include "Calls.h"
#include "MemoryChecks.h"
#include "Report.h"

#include <unordered_map>

using namespace klsim;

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
  const Chip *chip = mlir::kl::getDefaultChip();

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
  if (wrapper->magic != getRuntimeAPI(chip->vendor).wrapperMagic)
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

Status klsim::getHIPFunctionAttributes(size_t *attributes, const void *key) {
  constexpr size_t sharedSizeWord = 6;
  return getFunctionAttributes(attributes + sharedSizeWord, key);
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

const Chip &klsim::getCurrentChip() {
  Registry &registry = Registry::get();
  std::scoped_lock lock(registry.mutex);
  return *registry.chip;
}
