#include "KernelLaunch/Dialect/IR/Kernel.h"

#include "EmptyAttributes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::kl;

Kernel Kernel::from(Operation *op) {
  Kernel kernel;
  auto function = dyn_cast_if_present<FunctionOpInterface>(op);
  if (!function || !isa_and_present<gpu::GPUModuleOp>(op->getParentOp()))
    return kernel;
  bool marked = op->hasAttr(gpu::GPUDialect::getKernelFuncAttrName());
  if (auto lowered = dyn_cast<LLVM::LLVMFuncOp>(op))
    marked |= op->hasAttr("nvvm.kernel") || op->hasAttr("rocdl.kernel") ||
              lowered.getCConv() == LLVM::CConv::PTX_Kernel ||
              lowered.getCConv() == LLVM::CConv::AMDGPU_KERNEL;
  if (marked)
    kernel.function = function;
  return kernel;
}

StringAttr Kernel::getName() const {
  return SymbolTable::getSymbolName(function);
}

StringRef Kernel::getSourceName() const {
  auto name = function->getAttrOfType<StringAttr>(attr::sourceName);
  return name ? name : getName();
}

bool Kernel::isExternal() const {
  return getFunction().isExternal() &&
         !function->hasAttr(attr::staticSharedBytes) &&
         !isPrebuilt(function->getParentOp());
}

std::optional<Dims> Kernel::getDims(ArrayRef<StringRef> names) const {
  for (StringRef name : names) {
    auto sizes = function->getAttrOfType<DenseI32ArrayAttr>(name);
    if (!sizes || sizes.size() > 3)
      continue;
    Dims dims = {1, 1, 1};
    llvm::copy(sizes.asArrayRef(), dims.begin());
    return dims;
  }
  return std::nullopt;
}

std::optional<Dims> Kernel::getKnownBlock() const {
  return getDims({"known_block_size", "gpu.known_block_size", "nvvm.reqntid",
                  "rocdl.reqd_work_group_size"});
}

std::optional<Dims> Kernel::getKnownGrid() const {
  return getDims({"known_grid_size", "gpu.known_grid_size"});
}

std::optional<Dims> Kernel::getClusterDims() const {
  if (auto dims = function->getAttrOfType<ClusterDimsAttr>(attr::clusterDims))
    return dims.getDims();
  return getDims(attr::upstreamClusterDims);
}

bool Kernel::forbidsCluster() const {
  return function->hasAttr(attr::noCluster);
}

bool Kernel::allowsNonPortableCluster() const {
  return function->hasAttr(attr::nonPortableCluster);
}

LaunchBoundsAttr Kernel::getLaunchBounds() const {
  if (auto bounds =
          function->getAttrOfType<LaunchBoundsAttr>(attr::launchBounds))
    return bounds;
  return getEmptyLaunchBounds(function->getContext());
}

AMDGPUAttr Kernel::getAMDGPUTuning() const {
  if (auto tuning = function->getAttrOfType<AMDGPUAttr>(attr::amdgpu))
    return tuning;
  return getEmptyAMDGPUTuning(function->getContext());
}

std::pair<int64_t, int64_t> Kernel::getThreadRange(const Chip &chip) const {
  int64_t most = chip.maxBlockThreads;
  if (std::optional<int32_t> bound = getLaunchBounds().getMaxThreads())
    most = *bound;
  if (chip.vendor != Vendor::AMD)
    return {1, most};
  AMDGPUAttr tuning = getAMDGPUTuning();
  return {tuning.getMinFlatWorkGroupSize().value_or(1),
          tuning.getMaxFlatWorkGroupSize().value_or(most)};
}

InFlightDiagnostic Kernel::noteOn(InFlightDiagnostic diagnostic) const {
  diagnostic.attachNote(function->getLoc())
      << "kernel '" << getSourceName() << "' is defined here";
  return diagnostic;
}

SmallVector<Kernel> mlir::kl::getKernels(gpu::GPUModuleOp module) {
  SmallVector<Kernel> kernels;
  for (Operation &op : *module.getBody())
    if (Kernel kernel = Kernel::from(&op))
      kernels.push_back(kernel);
  return kernels;
}

DenseI32ArrayAttr mlir::kl::getConstantDims(const MixedDims &dims) {
  SmallVector<int32_t, 3> sizes;
  for (OpFoldResult dim : dims) {
    int64_t size = getConstantIntValue(dim).value_or(0);
    if (size <= 0 || size > INT32_MAX)
      return {};
    sizes.push_back(static_cast<int32_t>(size));
  }
  return DenseI32ArrayAttr::get(dims[0].getContext(), sizes);
}

std::string mlir::kl::toString(const Dims &dims) {
  return (Twine(dims[0]) + " x " + Twine(dims[1]) + " x " + Twine(dims[2]))
      .str();
}

StringAttr mlir::kl::getExportName(Operation *symbol) {
  Attribute value = symbol->getDiscardableAttr(attr::exported);
  if (isa_and_present<UnitAttr>(value))
    return SymbolTable::getSymbolName(symbol);
  return dyn_cast_if_present<StringAttr>(value);
}

LogicalResult mlir::kl::verifyReturnsNothing(Kernel kernel) {
  if (kernel.getFunction().getNumResults() == 0)
    return success();
  return kernel->emitError()
         << "kernel '" << kernel.getSourceName() << "' must return nothing";
}

LogicalResult mlir::kl::reportDirectCall(Operation *call, Kernel kernel) {
  return kernel.noteOn(
      call->emitError("a kernel cannot be called without a configuration; "
                      "launch it from the host with kl.launch"));
}
