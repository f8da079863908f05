#include "Backend.h"

#include "KernelLaunch/Conversion/Passes.h"
#include "Prebuilt.h"

using namespace mlir;
using namespace mlir::kl;

llvm::Triple mlir::kl::getDeviceTriple(Vendor vendor) {
  return llvm::Triple(vendor == Vendor::NVIDIA ? "nvptx64-nvidia-cuda"
                                               : "amdgcn-amd-amdhsa");
}

void mlir::kl::insertDeviceDialects(DialectRegistry &registry, Vendor vendor) {
  insertTranslations(registry);
  if (vendor == Vendor::NVIDIA)
    insertNVVMDialects(registry);
  else
    insertROCDLDialects(registry);
}

std::unique_ptr<Backend>
mlir::kl::createGPUBackend(const CompileOptions &options,
                           MLIRContext *context) {
  Vendor vendor = options.chips.front()->vendor;
  initializeBackend(getDeviceTriple(vendor));
  return vendor == Vendor::NVIDIA ? createNVIDIABackend(options, context)
                                  : createAMDBackend(options, context);
}

LogicalResult mlir::kl::translateDevice(CodeGen &code, const Chip &chip,
                                        const DeviceTranslation &how) {
  bool isNVIDIA = chip.vendor == Vendor::NVIDIA;
  std::string features = isNVIDIA
                             ? "+ptx" + std::to_string(how.ptxVersion)
                             : "+wavefrontsize" + std::to_string(chip.waveSize);
  std::unique_ptr<llvm::TargetMachine> machine =
      createTargetMachine(getDeviceTriple(chip.vendor), chip.processor(),
                          features, llvm::CodeGenOptLevel::Aggressive);
  auto shard = cast<gpu::GPUModuleOp>(code.getSource());
  if (isPrebuilt(shard)) {
    gpu::ObjectAttr object = findObject(shard, chip, /*needsBitcode=*/true);
    return object ? code.readBitcode(object.getObject(), std::move(machine))
                  : failure();
  }
  auto lower = isNVIDIA ? lowerToNVVM : lowerToROCDL;
  if (TimingScope timing = code.time("Lower");
      failed(lower(shard, chip, how.statesLanes)))
    return failure();
  if (how.hasLineTables)
    addLineTables(shard);
  return code.translate(std::move(machine));
}

FailureOr<DeviceCode> mlir::kl::emitText(CodeGen &code, const Chip &chip,
                                         Output output) {
  code.getData().spellOutIn(code.getModule());
  FailureOr<std::string> text =
      output == Output::DeviceLLVM
          ? code.print()
          : code.emit(llvm::CodeGenFileType::AssemblyFile);
  if (failed(text))
    return failure();
  return DeviceCode{.chip = &chip, .text = std::move(*text)};
}

std::string mlir::kl::explainUndefined(StringRef name) {
  return ("device code uses '" + name + "', which nothing defines").str();
}
