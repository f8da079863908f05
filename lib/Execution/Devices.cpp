#include "KernelLaunch/Execution/Devices.h"

#include "KernelLaunch/Compiler/Toolkits.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <dlfcn.h>

using namespace mlir;
using namespace mlir::kl;

template <typename... Arguments>
static bool callDriver(void *driver, const char *name, Arguments... arguments) {
  auto *function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
  return function && function(arguments...) == 0;
}

/// The newest chip whose code the first NVIDIA GPU runs, or null.
static const Chip *findNVIDIAGPU() {
  constexpr int majorAttribute = 75;
  constexpr int minorAttribute = 76;
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
  int device = 0;
  int major = 0;
  int minor = 0;
  if (!driver || !callDriver(driver, "cuInit", 0U) ||
      !callDriver(driver, "cuDeviceGet", &device, 0) ||
      !callDriver(driver, "cuDeviceGetAttribute", &major, majorAttribute,
                  device) ||
      !callDriver(driver, "cuDeviceGetAttribute", &minor, minorAttribute,
                  device))
    return nullptr;
  for (const Chip &chip : llvm::reverse(allChips()))
    if (chip.vendor == Vendor::NVIDIA && !chip.isChipSpecific() &&
        !chip.isFamilySpecific() &&
        std::cmp_less_equal(chip.version, 10 * major + minor))
      return &chip;
  return nullptr;
}

/// The kernel driver lists each GPU with its version: 90402 for gfx942.
static const Chip *findAMDGPU() {
  if (!llvm::sys::fs::exists("/dev/kfd"))
    return nullptr;
  for (unsigned node = 0;; ++node) {
    auto properties = llvm::MemoryBuffer::getFileAsStream(
        "/sys/class/kfd/kfd/topology/nodes/" + Twine(node) + "/properties");
    if (!properties &&
        properties.getError() == std::errc::no_such_file_or_directory)
      return nullptr;
    unsigned number = 0;
    if (!properties || (*properties)
                           ->getBuffer()
                           .split("gfx_target_version ")
                           .second.consumeInteger(10, number))
      continue;
    unsigned version =
        (number / 10000 * 1000) + (number / 100 % 100 * 100) + (number % 100);
    for (const Chip &chip : allChips())
      if (chip.vendor == Vendor::AMD && chip.version == version)
        return &chip;
  }
}

const Chip *mlir::kl::findGPU(const Chip *target) {
  if (target)
    return target->vendor == Vendor::NVIDIA ? findNVIDIAGPU() : findAMDGPU();
  const Chip *gpu = findNVIDIAGPU();
  return gpu ? gpu : findAMDGPU();
}

llvm::Expected<Placement>
mlir::kl::choosePlacement(std::optional<Executor> executor,
                          const Chip *target) {
  bool isDecided = executor == Executor::Simulator || (executor && target);
  const Chip *gpu = isDecided ? nullptr : findGPU(target);
  const Chip *chip = target ? target : gpu;
  if (!chip)
    chip = getDefaultChip();
  auto simulate = [&](const Twine &reason) {
    return Placement{Executor::Simulator, chip, "", reason.str()};
  };
  if (executor == Executor::Simulator)
    return simulate("");
  // When the user insists on a GPU, its runtime says what is wrong, and where.
  if (!executor && !gpu)
    return simulate("no GPU found");
  if (!executor && !canRun(*gpu, *chip))
    return simulate("the GPU is " + nameOf(*gpu));

  std::string library = findRuntimeLibrary(chip->vendor);
  if (!library.empty())
    return Placement{Executor::GPU, chip, library};
  std::string problem =
      std::string(chip->vendor == Vendor::NVIDIA ? "libcudart"
                                                 : "libamdhip64") +
      " was not found; set " + std::string(findToolkit(chip->vendor).variable);
  if (executor)
    return llvm::createStringError("cannot use the GPU: " + problem);
  return simulate(problem);
}
