#include "Prebuilt.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "llvm/BinaryFormat/ELF.h"

using namespace mlir;
using namespace mlir::kl;

/// The version of the chip that `object` is for, if `chip` can run it.
static std::optional<unsigned> getFit(gpu::ObjectAttr object,
                                      const Chip &chip) {
  using enum gpu::CompilationTarget;
  if (auto amd = dyn_cast<ROCDL::ROCDLTargetAttr>(object.getTarget());
      amd && object.getFormat() != Assembly &&
      amd.getChip().split(':').first == StringRef(chip.processor()))
    return chip.version;
  auto nvidia = dyn_cast<NVVM::NVVMTargetAttr>(object.getTarget());
  StringRef name = nvidia ? nvidia.getChip() : "";
  unsigned version = 0;
  if (chip.vendor != Vendor::NVIDIA || !name.consume_front("sm_") ||
      name.consumeInteger(10, version) || version > chip.version)
    return std::nullopt;
  bool isPortable = name.empty() && object.getFormat() != Binary;
  if (name == "a" ? version == chip.version
                  : isPortable || version / 10 == chip.version / 10)
    return version;
  return std::nullopt;
}

static bool hasItsFormat(gpu::ObjectAttr object, const Chip &chip) {
  constexpr size_t smallestBinary = 64;
  StringRef bytes = object.getObject();
  if (isBitcode(object) ||
      object.getFormat() == gpu::CompilationTarget::Assembly)
    return true;
  bool isFat = chip.vendor == Vendor::NVIDIA &&
               object.getFormat() == gpu::CompilationTarget::Fatbin;
  return bytes.size() >= smallestBinary &&
         bytes.starts_with(isFat ? "\x50\xED\x55\xBA" : llvm::ELF::ElfMagic);
}

gpu::ObjectAttr mlir::kl::findObject(gpu::GPUModuleOp shard, const Chip &chip,
                                     bool needsBitcode) {
  gpu::ObjectAttr best;
  std::optional<unsigned> bestFit;
  bool hasOther = false;
  for (auto object : shard->getAttrOfType<ArrayAttr>(attr::objects)
                         .getAsRange<gpu::ObjectAttr>()) {
    std::optional<unsigned> fit = getFit(object, chip);
    hasOther |= fit.has_value();
    if (fit > bestFit && (!needsBitcode || isBitcode(object))) {
      best = object;
      bestFit = fit;
    }
  }
  if (best && hasItsFormat(best, chip))
    return best;
  InFlightDiagnostic error = emitError(shard.getLoc());
  if (best)
    error << "the binary's object for " << nameOf(chip) << " is not a "
          << gpu::stringifyEnum(best.getFormat()) << " file";
  else if (hasOther)
    error << "the simulator cannot run 'gpu.binary' unless it holds bitcode; "
             "make it with format=llvm";
  else
    error << "the binary has no object that " << nameOf(chip)
          << " can run; target a chip that it was made for"
          << (chip.vendor == Vendor::AMD ? ", in a format other than isa" : "");
  return {};
}
