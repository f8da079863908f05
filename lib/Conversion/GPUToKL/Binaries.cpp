// A `gpu.binary` says nothing of its kernels, so their launches describe them.

#include "Import.h"
#include "mlir/Conversion/GPUCommon/GPUCommonPass.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace mlir::kl;

/// The objects of `op`, less any that its handler rules out.
static ArrayAttr getCandidates(gpu::BinaryOp op) {
  auto handler =
      dyn_cast_if_present<gpu::SelectObjectAttr>(op.getOffloadingHandlerAttr());
  Attribute choice = handler ? handler.getTarget() : Attribute();
  if (!choice)
    return op.getObjects();
  auto number = dyn_cast<IntegerAttr>(choice);
  SmallVector<Attribute> chosen;
  for (auto [index, object] :
       llvm::enumerate(op.getObjects().getAsRange<gpu::ObjectAttr>()))
    if (number ? number.getValue() == index : object.getTarget() == choice)
      chosen.push_back(object);
  return ArrayAttr::get(op.getContext(), chosen);
}

/// From the objects' own table if they have one, and else as upstream passes
/// the arguments of `launch`. Null if it could not.
static Type getSignature(ArrayAttr objects, gpu::LaunchFuncOp launch) {
  for (auto object : objects.getAsRange<gpu::ObjectAttr>())
    if (gpu::KernelTableAttr table = object.getKernels())
      if (gpu::KernelMetadataAttr kernel = table.lookup(launch.getKernelName());
          kernel && isa<LLVM::LLVMFunctionType>(kernel.getFunctionType()))
        return kernel.getFunctionType();
  LLVMTypeConverter converter(launch.getContext());
  populateGpuMemorySpaceAttributeConversions(
      converter, [](gpu::AddressSpace) { return 0U; });
  TypeRange arguments = launch.getKernelOperands().getTypes();
  TypeConverter::SignatureConversion conversion(arguments.size());
  return converter.convertFunctionSignature(
      FunctionType::get(launch.getContext(), arguments, {}),
      /*isVariadic=*/false, /*useBarePtrCallConv=*/false, conversion);
}

LogicalResult mlir::kl::importBinaries(ModuleOp module) {
  if (module.getOps<gpu::BinaryOp>().empty())
    return success();
  for (auto binary :
       llvm::make_early_inc_range(module.getOps<gpu::BinaryOp>())) {
    OpBuilder b(binary);
    gpu::GPUModuleOp::create(b, binary.getLoc(), binary.getName())
        ->setAttr(attr::objects, getCandidates(binary));
    binary.erase();
  }
  SymbolTableCollection symbols;
  WalkResult result = module.walk([&](gpu::LaunchFuncOp launch) -> WalkResult {
    Operation *owner =
        symbols.lookupNearestSymbolFrom(launch, launch.getKernelModuleName());
    if (!owner || !isPrebuilt(owner) ||
        symbols.lookupSymbolIn(owner, launch.getKernelName()))
      return WalkResult::advance();
    Type type =
        getSignature(owner->getAttrOfType<ArrayAttr>(attr::objects), launch);
    if (!type)
      return launch.emitOpError("has an argument that cannot be lowered");
    OpBuilder b(module.getContext());
    auto kernel = LLVM::LLVMFuncOp::create(b, owner->getLoc(),
                                           launch.getKernelName(), type);
    kernel->setAttr(gpu::GPUDialect::getKernelFuncAttrName(), b.getUnitAttr());
    symbols.getSymbolTable(owner).insert(kernel);
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}
