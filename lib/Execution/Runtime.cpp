#include "Runtime.h"

#include "KernelLaunch-c/Values.h"
#include "KernelLaunch/Simulator/Runtime.h"
#include "KernelLaunch/Target/RuntimeAPI.h"

#include <dlfcn.h>

using namespace mlir;
using namespace mlir::kl;

/// With no `library`, in the simulator.
template <typename Function>
static void find(Function *&function, void *library, const std::string &name) {
  function = reinterpret_cast<Function *>(library ? dlsym(library, name.c_str())
                                                  : klsim::findSymbol(name));
}

Runtime::Runtime(const Placement &placement) : vendor(placement.chip->vendor) {
  void *library =
      placement.executor == Executor::GPU
          ? dlopen(placement.runtimeLibrary.c_str(), RTLD_LAZY | RTLD_LOCAL)
          : nullptr;
  auto bind = [&](auto &function, const char *suffix) {
    find(function, library, std::string(getRuntimeAPI(vendor).prefix) + suffix);
  };
  bind(getDevice, "GetDevice");
  bind(setDevice, "SetDevice");
  bind(synchronizeStream, "StreamSynchronize");
  bind(synchronizeDevice, "DeviceSynchronize");
  bind(getAttribute, "DeviceGetAttribute");
  bind(getPointerAttributes, "PointerGetAttributes");
  bind(freeDeviceMemory, "Free");
  bind(freePinnedMemory, "FreeHost");
  bind(getLastError, "GetLastError");
  bind(getErrorString, "GetErrorString");
  int (*countDevices)(int *) = nullptr;
  bind(countDevices, "GetDeviceCount");
  if (countDevices(&deviceCount) != 0)
    getLastError();
  if (void *cuda = library && vendor == Vendor::NVIDIA
                       ? dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD)
                       : nullptr) {
    find(driver.retainContext, cuda, "cuDevicePrimaryCtxRetain");
    find(driver.releaseContext, cuda, "cuDevicePrimaryCtxRelease_v2");
    find(driver.pushContext, cuda, "cuCtxPushCurrent_v2");
    find(driver.popContext, cuda, "cuCtxPopCurrent_v2");
  }
  if (library && vendor == Vendor::AMD) {
    constexpr int rocm6 = 60'000'000;
    int (*getVersion)(int *) = nullptr;
    bind(getVersion, "RuntimeGetVersion");
    if (int version = 0; getVersion(&version) == 0 && version < rocm6)
      firstMemoryKind = 0;
  }
}

std::string Runtime::takeError(int status) const {
  getLastError();
  return (Twine(deviceCount == 0 ? "no GPU was found: " : "") +
          getErrorString(status) + " (error " + Twine(status) + ")")
      .str();
}

Runtime::Memory Runtime::locate(void *address) const {
  enum : uint8_t { Pinned = 1, Device = 2, Managed = 3 };
  // The struct starts with the kind and the device, and has room to grow.
  alignas(8) std::array<int, 64> attributes = {};
  if (getPointerAttributes(attributes.data(), address) != 0) {
    getLastError();
    return {KlHostMemory};
  }
  bool isCUDA = vendor == Vendor::NVIDIA;
  switch (attributes[0] + 1 - firstMemoryKind) {
  case Pinned:
    return {isCUDA ? KlCUDAPinnedMemory : KlROCmPinnedMemory};
  case Device:
  case Managed:
    return {isCUDA ? KlCUDAMemory : KlROCmMemory, attributes[1]};
  default:
    return {KlHostMemory};
  }
}

void Runtime::release(void *address) const {
  auto [kind, device] = locate(address);
  if (kind == KlHostMemory)
    return std::free(address);
  bool isPinned = kind == KlCUDAPinnedMemory || kind == KlROCmPinnedMemory;
  // Freeing what the stream-ordered pool gave does not wait for its users.
  DeviceScope scope(*this, isPinned ? -1 : device);
  synchronizeDevice();
  if ((isPinned ? freePinnedMemory : freeDeviceMemory)(address) != 0)
    getLastError();
}

bool Runtime::reachesHostMemory() const {
  constexpr int cudaPageableMemoryAccess = 88;
  constexpr int hipPageableMemoryAccess = 65;
  int reaches = 0;
  if (getAttribute(&reaches,
                   vendor == Vendor::NVIDIA ? cudaPageableMemoryAccess
                                            : hipPageableMemoryAccess,
                   /*device=*/0) != 0)
    getLastError();
  return reaches != 0;
}

void DeviceScope::enter(int device, int current) {
  previous = current;
  // `cudaSetDevice` back to a device that was never used would give it a
  // context.
  void *context = nullptr;
  if (!runtime.driver.retainContext ||
      runtime.driver.retainContext(&context, device) != 0) {
    status = runtime.setDevice(device);
    return;
  }
  runtime.driver.pushContext(context);
  pushed = device;
}

void DeviceScope::leave() {
  if (pushed < 0) {
    runtime.setDevice(previous);
    return;
  }
  void *context = nullptr;
  runtime.driver.popContext(&context);
  runtime.driver.releaseContext(pushed);
}

llvm::Error mlir::kl::waitForGPU(const Placement &placement) {
  if (placement.executor != Executor::GPU)
    return llvm::Error::success();
  Runtime runtime(placement);
  int status = runtime.deviceCount == 0 ? 0 : runtime.synchronizeDevice();
  return status == 0 ? llvm::Error::success()
                     : llvm::createStringError(runtime.takeError(status));
}
