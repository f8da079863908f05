#include "Backend.h"
#include "KernelLaunch/Conversion/Passes.h"
#include "KernelLaunch/Simulator/Retarget.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"

using namespace mlir;
using namespace mlir::kl;

static std::string getCPUFeatures() {
  llvm::SubtargetFeatures features;
  for (const auto &[name, isPresent] : llvm::sys::getHostCPUFeatures())
    // These two flush denormals when they round to bf16, and GPUs do not.
    features.AddFeature(name, isPresent && name != "avx512bf16" &&
                                  name != "avxneconvert");
  return features.getString();
}

namespace {
/// Its image is a CPU object that defines the symbol which host code registers.
class SimulatorBackend : public Backend {
public:
  FailureOr<DeviceCode> compile(gpu::GPUModuleOp shard, const Chip &chip,
                                Output) const final {
    CodeGen code(shard);
    if (failed(chip.vendor == Vendor::NVIDIA
                   ? translateForNVIDIA(code, chip, chip.ptxVersion)
                   : translateForAMD(code, chip)) ||
        failed(code.verifyResolved([](StringRef name) {
          return name.starts_with("__") ||
                         llvm::is_contained({"vprintf", "malloc", "free"}, name)
                     ? std::string()
                     : explainUndefined(name);
        })))
      return failure();
    code.setMachine(createTargetMachine(
        llvm::Triple(llvm::sys::getProcessTriple()),
        llvm::sys::getHostCPUName(), features, llvm::CodeGenOptLevel::Default));
    if (llvm::Error error = klsim::retarget(
            code.getModule(), chip, code.getMachine(), getImageSymbol(shard)))
      return code.report(llvm::toString(std::move(error)));
    code.optimize(llvm::OptimizationLevel::O2);
    FailureOr<std::string> object =
        code.emit(llvm::CodeGenFileType::ObjectFile);
    if (failed(object))
      return failure();
    return DeviceCode{.chip = &chip, .binary = std::move(*object)};
  }

  std::string link(MutableArrayRef<DeviceCode> codes) const final {
    return std::move(codes.back().binary);
  }

private:
  std::string features = getCPUFeatures();
};
} // namespace

std::unique_ptr<Backend> mlir::kl::createSimulatorBackend(Vendor vendor) {
  initializeBackend(getDeviceTriple(vendor));
  return std::make_unique<SimulatorBackend>();
}
