// A `gpu.binary` need not list its kernels, so their launches describe them.

#include "Import.h"
#include "KernelLaunch/Conversion/DeviceBinary.h"
#include "mlir/Conversion/GPUCommon/GPUCommonPass.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"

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

static std::optional<size_t> countInBitcode(StringRef bitcode, StringRef name) {
  llvm::LLVMContext context;
  auto module = llvm::expectedToOptional(
      llvm::getLazyBitcodeModule({bitcode, ""}, context));
  llvm::Function *kernel = module ? (*module)->getFunction(name) : nullptr;
  return kernel ? std::optional(kernel->arg_size()) : std::nullopt;
}

static std::optional<size_t> countInCubin(StringRef bytes, StringRef name) {
  auto aligned = llvm::MemoryBuffer::getMemBufferCopy(bytes);
  std::optional<StringRef> records =
      readSection(aligned->getBuffer(), ".nv.info." + name);
  if (!records)
    return std::nullopt;
  size_t count = 0;
  forEachInfoRecord(*records, [&](char tag, StringRef) {
    constexpr char parameterTags[] = {0x17, 0x45};
    count += llvm::is_contained(parameterTags, tag);
  });
  return count;
}

/// How many parameters the kernel `name` has, unless `object` hides that.
static std::optional<size_t> countParameters(gpu::ObjectAttr object,
                                             StringAttr name) {
  if (gpu::KernelTableAttr table = object.getKernels())
    if (gpu::KernelMetadataAttr kernel = table.lookup(name))
      if (auto type =
              dyn_cast<LLVM::LLVMFunctionType>(kernel.getFunctionType()))
        return type.getNumParams();
  StringRef bytes = object.getObject();
  if (object.getFormat() == gpu::CompilationTarget::Offload)
    return countInBitcode(bytes, name);
  if (size_t entry = bytes.find((".entry " + name.getValue() + "(").str());
      entry != StringRef::npos)
    return bytes.slice(entry, bytes.find(')', entry)).count(".param");
  return countInCubin(bytes.substr(bytes.find(llvm::ELF::ElfMagic)), name);
}

/// Upstream passes a memref as its descriptor or, by an option that leaves no
/// mark, as a bare pointer. The number of parameters tells which.
static FailureOr<Type> getSignature(ArrayAttr objects,
                                    gpu::LaunchFuncOp launch) {
  std::optional<size_t> count;
  for (auto object : objects.getAsRange<gpu::ObjectAttr>())
    count = count ? count : countParameters(object, launch.getKernelName());
  TypeRange arguments = launch.getKernelOperands().getTypes();
  auto buffers =
      llvm::make_filter_range(arguments, llvm::IsaPred<BaseMemRefType>);
  if (!count && !buffers.empty() && llvm::all_of(buffers, [](Type type) {
        return cast<BaseMemRefType>(type).hasStaticShape();
      }))
    return launch.emitOpError()
           << "cannot tell how the binary takes a memref: "
           << launch.getKernel()
           << " is absent or compressed; pass pointers, or use format=bin";

  LLVMTypeConverter converter(launch.getContext());
  populateGpuMemorySpaceAttributeConversions(
      converter, [](gpu::AddressSpace) { return 0U; });
  TypeConverter::SignatureConversion conversion(arguments.size());
  auto type = cast_if_present<LLVM::LLVMFunctionType>(
      converter.convertFunctionSignature(
          FunctionType::get(launch.getContext(), arguments, {}),
          /*isVariadic=*/false,
          /*useBarePtrCallConv=*/count == arguments.size(), conversion));
  if (!type || type.getNumParams() != count.value_or(type.getNumParams()))
    return launch.emitOpError(
        "has arguments that do not suit the binary's kernel");
  return Type(type);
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
    FailureOr<Type> type =
        getSignature(owner->getAttrOfType<ArrayAttr>(attr::objects), launch);
    if (failed(type))
      return WalkResult::interrupt();
    OpBuilder b(module.getContext());
    auto kernel = LLVM::LLVMFuncOp::create(b, owner->getLoc(),
                                           launch.getKernelName(), *type);
    kernel->setAttr(gpu::GPUDialect::getKernelFuncAttrName(), b.getUnitAttr());
    symbols.getSymbolTable(owner).insert(kernel);
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}
