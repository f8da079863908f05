#include "KernelEntry.h"

#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::kl;
using enum KernelParameter::Source;

/// Rebuilds a memref from its parameters and what its type says.
static Value buildMemRef(ImplicitLocOpBuilder &b, MemRefType type,
                         ArrayRef<KernelParameter> parameters,
                         ValueRange values,
                         const LLVMTypeConverter &converter) {
  auto get = [&](KernelParameter::Source source, unsigned dimension,
                 int64_t fixed) -> Int {
    for (auto [parameter, value] : llvm::zip_equal(parameters, values))
      if (parameter.source == source && parameter.dimension == dimension)
        return {b, value};
    return Int::i64(b, fixed);
  };
  Location loc = b.getLoc();
  auto descriptor =
      MemRefDescriptor::poison(b, loc, converter.convertType(type));
  descriptor.setAllocatedPtr(b, loc, values.front());
  descriptor.setAlignedPtr(b, loc, values.front());
  auto [strides, offset] = type.getStridesAndOffset();
  descriptor.setOffset(b, loc, get(Offset, 0, offset));
  Int packedStride = Int::i64(b, 1);
  for (unsigned dimension :
       llvm::reverse(llvm::seq<unsigned>(type.getRank()))) {
    Int size = get(Size, dimension, type.getDimSize(dimension));
    descriptor.setSize(b, loc, dimension, size);
    descriptor.setStride(b, loc, dimension,
                         type.getLayout().isIdentity()
                             ? packedStride
                             : get(Stride, dimension, strides[dimension]));
    packedStride = packedStride * size;
  }
  return castValue(b, descriptor, type);
}

/// Points an unranked memref at a copy of the descriptor that `record` holds.
static Value buildUnranked(ImplicitLocOpBuilder &b, UnrankedMemRefType type,
                           Value record, const LLVMTypeConverter &converter) {
  Type pointer = b.getType<LLVM::LLVMPointerType>();
  Value copy =
      LLVM::AllocaOp::create(b, pointer, record.getType(), Int::i32(b, 1));
  LLVM::StoreOp::create(b, record, copy);
  Value rank = LLVM::ExtractValueOp::create(b, record, 0);
  Value descriptor =
      LLVM::GEPOp::create(b, pointer, b.getI64Type(), copy, LLVM::GEPArg(1));
  return UnrankedMemRefDescriptor::pack(b, b.getLoc(), converter, type,
                                        {rank, descriptor});
}

static Value unpackVector(ImplicitLocOpBuilder &b, Value bits,
                          VectorType type) {
  int64_t width = type.getNumElements() * type.getElementTypeBitWidth();
  return LLVM::BitcastOp::create(b, type, Value(Int(b, bits).resize(width)));
}

/// Null if the argument's type has no lowering.
static Type getParameterType(const KernelParameter &parameter, Type argument,
                             const LLVMTypeConverter &converter) {
  Type lowered = converter.convertType(argument);
  if (lowered && isa<UnrankedMemRefType>(argument))
    return parameter.getPassedType();
  // PTX has parameters of whole, even sizes only, and LLVM would read the
  // elements of a packed vector as if each were one.
  if (lowered && (lowered.isInteger() || isPackedVector(lowered)))
    return IntegerType::get(argument.getContext(), 8 * parameter.storage.bytes);
  if (!lowered || !isa<MemRefType>(argument))
    return lowered;
  if (parameter.source == AlignedPointer)
    return cast<LLVM::LLVMStructType>(lowered).getBody().front();
  return converter.getIndexType();
}

static void copyAttributes(Kernel kernel, ArrayRef<KernelParameter> parameters,
                           LLVM::LLVMFuncOp lowered) {
  FunctionOpInterface source = kernel.getFunction();
  Builder b(source.getContext());
  for (NamedAttribute attribute : source->getDiscardableAttrs())
    if (attribute.getName().strref().contains('.'))
      lowered->setAttr(attribute.getName(), attribute.getValue());
  lowered->setAttr(attr::sourceType, TypeAttr::get(source.getFunctionType()));
  // Upstream's patterns for index ops take their ranges from these.
  for (StringRef name :
       {"known_block_size", "known_grid_size", "known_cluster_size"})
    if (Attribute sizes = source->getAttr(name))
      lowered->setAttr(("gpu." + name).str(), sizes);
  if (!source.getArgAttrsAttr())
    return;
  for (auto [index, parameter] : llvm::enumerate(parameters))
    if (llvm::is_contained({Argument, Pointee, AlignedPointer},
                           parameter.source))
      lowered.setArgAttrs(index, source.getArgAttrs(parameter.argument));
}

static LogicalResult replaceAttributions(ImplicitLocOpBuilder &b,
                                         gpu::GPUFuncOp function) {
  unsigned first = function.getFirstWorkgroupAttributionIndex();
  for (auto [index, buffer] :
       llvm::enumerate(function.getArguments().drop_front(first))) {
    auto type = cast<MemRefType>(buffer.getType());
    bool isShared = index < function.getNumWorkgroupAttributions();
    if (!type.hasStaticShape() || !type.getLayout().isIdentity() ||
        isShared != isSharedMemory(type))
      return function.emitError()
             << "a " << (isShared ? "workgroup" : "private")
             << " attribution needs a static shape, the identity layout and "
                "the matching memory space, got "
             << type;
    auto allocation = memref::AllocaOp::create(b, buffer.getLoc(), type);
    if (uint64_t alignment =
            isShared ? getRequestedAlignment(function, index) : 0)
      allocation.setAlignment(alignment);
    buffer.replaceAllUsesWith(allocation);
  }
  return success();
}

static void moveBody(FunctionOpInterface source, LLVM::LLVMFuncOp lowered) {
  appendBody(lowered.getBody(), source.getFunctionBody());
  for (Block &block : lowered) {
    Operation *last = &block.back();
    if (last->getNumSuccessors() != 0 ||
        !(isa<gpu::ReturnOp>(last) || last->hasTrait<OpTrait::ReturnLike>()))
      continue;
    OpBuilder b(last);
    LLVM::ReturnOp::create(b, last->getLoc(), ValueRange());
    last->erase();
  }
}

static FailureOr<LLVM::LLVMFuncOp>
applyKernelABI(Kernel kernel, const LLVMTypeConverter &converter) {
  FunctionOpInterface source = kernel.getFunction();
  FailureOr<KernelParameters> parameters =
      getParameters(kernel, [&] { return source.emitError(); });
  if (failed(parameters))
    return failure();
  SmallVector<Type> types;
  for (const KernelParameter &parameter : *parameters) {
    Type argument = source.getArgumentTypes()[parameter.argument];
    types.push_back(getParameterType(parameter, argument, converter));
    if (!types.back())
      return source.emitError() << "argument " << parameter.argument << " is "
                                << argument << ", which cannot be lowered";
  }

  ImplicitLocOpBuilder b(source.getLoc(), source);
  auto lowered = LLVM::LLVMFuncOp::create(
      b, source.getName(),
      LLVM::LLVMFunctionType::get(b.getType<LLVM::LLVMVoidType>(), types));
  copyAttributes(kernel, *parameters, lowered);
  // The copy engine reads a descriptor where the launch put it.
  for (auto [index, parameter] : llvm::enumerate(*parameters))
    if (isTensorMap(parameter.type))
      lowered.setArgAttrs(
          index, {{LLVM::LLVMDialect::getByValAttrName(),
                   TypeAttr::get(parameter.getPassedType())},
                  {LLVM::LLVMDialect::getAlignAttrName(),
                   b.getI64IntegerAttr(parameter.storage.alignment)},
                  {LLVM::LLVMDialect::getReadonlyAttrName(), b.getUnitAttr()}});
  b.setInsertionPointToStart(lowered.addEntryBlock(b));
  ValueRange values = lowered.getArguments();
  for (ArrayRef rest = *parameters; !rest.empty();) {
    BlockArgument argument = source.getArgument(rest.front().argument);
    ArrayRef own = rest.take_while([&](const KernelParameter &parameter) {
      return parameter.argument == argument.getArgNumber();
    });
    auto memref = dyn_cast<MemRefType>(argument.getType());
    Value value = values.front();
    if (memref)
      value =
          buildMemRef(b, memref, own, values.take_front(own.size()), converter);
    else if (auto unranked = dyn_cast<UnrankedMemRefType>(argument.getType()))
      value = buildUnranked(b, unranked, value, converter);
    else if (Type type = converter.convertType(argument.getType());
             type.isInteger())
      value = Int(b, value).resize(type.getIntOrFloatBitWidth());
    else if (isPackedVector(type))
      value = unpackVector(b, value, cast<VectorType>(type));
    argument.replaceAllUsesWith(castValue(b, value, argument.getType()));
    rest = rest.drop_front(own.size());
    values = values.drop_front(own.size());
  }
  if (auto function = dyn_cast<gpu::GPUFuncOp>(*source))
    if (failed(replaceAttributions(b, function)))
      return failure();
  moveBody(source, lowered);
  source.erase();
  return lowered;
}

LogicalResult mlir::kl::lowerKernelEntry(Kernel kernel,
                                         const DeviceTarget &target,
                                         const LLVMTypeConverter &converter) {
  if (failed(verifyReturnsNothing(kernel)))
    return failure();
  FailureOr<LLVM::LLVMFuncOp> lowered =
      dyn_cast<LLVM::LLVMFuncOp>(*kernel.getFunction());
  if (!*lowered)
    lowered = applyKernelABI(kernel, converter);
  if (failed(lowered))
    return failure();
  // The vendor's own mark sets the calling convention.
  (*lowered)->setAttr(gpu::GPUDialect::getKernelFuncAttrName(),
                      UnitAttr::get(lowered->getContext()));
  (*lowered)->removeAttr("nvvm.kernel");
  (*lowered)->removeAttr("rocdl.kernel");
  lowered->setCConv(LLVM::CConv::C);
  lowered->setLinkage(LLVM::Linkage::External);
  target.markKernel(Kernel::from(*lowered), *lowered);
  return success();
}
