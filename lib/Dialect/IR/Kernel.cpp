#include "KernelLaunch/Dialect/IR/Kernel.h"

#include "EmptyAttributes.h"
#include "KernelLaunch/Dialect/IR/KernelABI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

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

static constexpr StringRef upstreamClusterNames[] = {
    "known_cluster_size", "gpu.known_cluster_size", "nvvm.cluster_dim"};

std::optional<Dims> Kernel::getClusterDims() const {
  if (auto dims = function->getAttrOfType<ClusterDimsAttr>(attr::clusterDims))
    return dims.getDims();
  return getDims(upstreamClusterNames);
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

bool mlir::kl::canDeclareInC(StringRef name) {
  static constexpr StringLiteral reserved =
      "alignas alignof and and_eq asm auto bitand bitor bool break case catch "
      "char class co_await co_return co_yield compl concept const const_cast "
      "consteval constexpr constinit continue decltype default delete do "
      "double dynamic_cast else enum explicit export extern false float for "
      "friend goto if inline int kl_on_error long main mutable namespace new "
      "noexcept not not_eq nullptr operator or or_eq private protected public "
      "register reinterpret_cast requires restrict return short signed sizeof "
      "static static_assert static_cast struct switch template this "
      "thread_local throw true try typedef typeid typename typeof union "
      "unsigned using virtual void volatile while xor xor_eq";
  // The types of <stdint.h>, and those that the header makes for arguments.
  bool isType = name.ends_with("_t") &&
                (name.starts_with("int") || name.starts_with("uint") ||
                 name.contains("_arg"));
  return !isType && !llvm::is_contained(llvm::split(reserved, ' '), name) &&
         !name.empty() && !llvm::isDigit(name.front()) &&
         llvm::all_of(name, [](char letter) {
           return llvm::isAlnum(letter) || letter == '_';
         });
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

/// Checks the attributes that say what clusters a kernel runs in.
static LogicalResult verifyClusterAttributes(Kernel kernel) {
  std::optional<Dims> dims = kernel.getClusterDims();
  bool bounded = kernel.getLaunchBounds().getMaxClusterBlocks().has_value();
  if (kernel.forbidsCluster() &&
      (dims || bounded || kernel.allowsNonPortableCluster()))
    return kernel->emitError()
           << attr::noCluster
           << " contradicts the kernel's other cluster attributes";
  if (dims && bounded)
    return kernel->emitError("a kernel cannot have both cluster dims and "
                             "max_cluster_blocks; drop one of them");
  for (StringRef name : upstreamClusterNames) {
    auto other = kernel->getAttrOfType<DenseI32ArrayAttr>(name);
    if (dims && other && other.size() == 3 &&
        !llvm::equal(*dims, other.asArrayRef()))
      return kernel->emitError() << "the kernel's cluster of "
                                 << toString(*dims) << " contradicts " << name;
  }
  return success();
}

static LogicalResult verifyExport(Operation *op) {
  Kernel kernel = Kernel::from(op);
  if (kernel ? kernel.isExternal() : !getVariableStorage(op))
    return op->emitError() << attr::exported
                           << " applies only to a kernel with a body, or to a "
                              "writable variable in a gpu.module";
  if (StringAttr name = getExportName(op); !canDeclareInC(name))
    return op->emitError() << name
                           << " is not a name that C can use; give one as "
                           << attr::exported << " = \"name\"";
  return success();
}

LogicalResult mlir::kl::verifyKernelAttribute(Operation *op,
                                              NamedAttribute attribute) {
  StringRef name = attribute.getName();
  Attribute value = attribute.getValue();
  using Rule = std::pair<bool, StringRef>;
  auto [matches, expected] =
      llvm::StringSwitch<Rule>(name)
          .Case(attr::clusterDims,
                {isa<ClusterDimsAttr>(value), "#kl.cluster_dims<...>"})
          .Case(attr::launchBounds,
                {isa<LaunchBoundsAttr>(value), "#kl.launch_bounds<...>"})
          .Case(attr::amdgpu, {isa<AMDGPUAttr>(value), "#kl.amdgpu<...>"})
          .Case(attr::exported,
                {isa<UnitAttr, StringAttr>(value), "a string or no value"})
          .Cases({attr::noCluster, attr::nonPortableCluster, attr::visible,
                  attr::mergedWaits},
                 {isa<UnitAttr>(value), "no value"})
          .Case(attr::objects,
                {isa<gpu::GPUModuleOp>(op) && isa<ArrayAttr>(value) &&
                     llvm::all_of(cast<ArrayAttr>(value),
                                  llvm::IsaPred<gpu::ObjectAttr>),
                 "a list of #gpu.object, on a gpu.module"})
          .Case(attr::sourceName, {isa<StringAttr>(value), "a string"})
          .Case(attr::sourceType,
                {isa<TypeAttr>(value) &&
                     isa<FunctionType>(cast<TypeAttr>(value).getValue()),
                 "a function type"})
          .Default({false, ""});
  if (expected.empty())
    return op->emitError() << "unknown attribute '" << name << "'";
  if (!matches)
    return op->emitError() << name << " takes " << expected << ", got "
                           << value;
  if (llvm::is_contained({attr::visible, attr::objects, attr::mergedWaits},
                         name))
    return success();
  // MLIR has yet to verify the op itself.
  if (failed(op->getName().verifyInvariants(op)))
    return failure();
  if (name == attr::exported)
    return verifyExport(op);
  if (name == attr::sourceName && isa<LaunchOp>(op))
    return success();
  Kernel kernel = Kernel::from(op);
  if (!kernel)
    return op->emitError() << name << " applies only to a kernel";
  return verifyClusterAttributes(kernel);
}
