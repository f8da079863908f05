// Verifies the `kl.` attributes of kernels, variables and modules.

#include "KernelLaunch/Dialect/IR/CNames.h"
#include "KernelLaunch/Dialect/IR/Kernel.h"
#include "KernelLaunch/Dialect/IR/Storage.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::kl;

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
  for (StringRef name : attr::upstreamClusterDims) {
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
          .Cases({attr::noCluster, attr::nonPortableCluster,
                  attr::inferredBlock, attr::visible, attr::mergedWaits},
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
