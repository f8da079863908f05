#include "KernelLaunch/Dialect/IR/KernelABI.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"

using namespace mlir;
using namespace mlir::kl;
using enum KernelParameter::Source;

bool mlir::kl::isTensorMap(Type type) {
  return isa<nvgpu::TensorMapDescriptorType>(type);
}

bool mlir::kl::isPackedVector(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector && vector.getElementType().isIntOrFloat() &&
         vector.getElementTypeBitWidth() !=
             8 * storageOf(vector.getElementType()).bytes;
}

Type mlir::kl::getPassedRecord(Type type) {
  if (!isTensorMap(type) && !isa<UnrankedMemRefType>(type))
    return {};
  return LLVM::LLVMArrayType::get(
      IntegerType::get(type.getContext(), 64),
      isTensorMap(type) ? 16 : 1 + countDescriptorWords(maxPassedRank));
}

/// As C would pass it: the pointer, then only what the type leaves open.
static void addCompactMemRef(KernelParameters &parameters, MemRefType type,
                             unsigned argument) {
  parameters.push_back({AlignedPointer, argument});
  for (auto [dimension, size] : llvm::enumerate(type.getShape()))
    if (ShapedType::isDynamic(size))
      parameters.push_back({Size, argument, static_cast<unsigned>(dimension)});
  if (type.getLayout().isIdentity())
    return;
  auto [strides, offset] = type.getStridesAndOffset();
  if (ShapedType::isDynamic(offset))
    parameters.push_back({Offset, argument});
  for (auto [dimension, stride] : llvm::enumerate(strides))
    if (ShapedType::isDynamic(stride))
      parameters.push_back(
          {Stride, argument, static_cast<unsigned>(dimension)});
}

/// As upstream passes it: every field of the descriptor.
static void addDescriptor(KernelParameters &parameters, MemRefType type,
                          unsigned argument) {
  for (auto source : {AllocatedPointer, AlignedPointer, Offset})
    parameters.push_back({source, argument});
  for (auto source : {Size, Stride})
    for (unsigned dimension = 0; dimension < type.getRank(); ++dimension)
      parameters.push_back({source, argument, dimension});
}

static void addBarePointer(KernelParameters &parameters, MemRefType,
                           unsigned argument) {
  parameters.push_back({AlignedPointer, argument});
}

static LogicalResult verifyMemRefArgument(BaseMemRefType type,
                                          unsigned argument,
                                          ErrorEmitter emitError) {
  auto space =
      dyn_cast_if_present<gpu::AddressSpaceAttr>(type.getMemorySpace());
  if (isSharedMemory(type) ||
      (space && space.getValue() == gpu::AddressSpace::Private))
    return emitError() << "argument " << argument << " is " << type
                       << ", but the host cannot pass workgroup or private "
                          "memory to a kernel";
  if (!space && type.getMemorySpace() &&
      !isa<IntegerAttr>(type.getMemorySpace()))
    return emitError() << "argument " << argument << " is " << type
                       << ", whose memory space is unknown to devices";
  if (type.hasRank() && !cast<MemRefType>(type).isStrided())
    return emitError() << "argument " << argument << " is " << type
                       << ", but a kernel needs a strided layout";
  return success();
}

Type mlir::kl::getPointee(FunctionOpInterface function, unsigned index) {
  if (isa<LLVM::LLVMPointerType>(function.getArgumentTypes()[index]))
    for (StringRef name : {LLVM::LLVMDialect::getByValAttrName(),
                           LLVM::LLVMDialect::getByRefAttrName()})
      if (auto pointee = function.getArgAttrOfType<TypeAttr>(index, name))
        return pointee.getValue();
  return {};
}

/// The parameter `index` of `function`, which passes one whole argument. The
/// function is null if only its type is known.
static FailureOr<KernelParameter>
getWholeParameter(FunctionOpInterface function, unsigned index, Type type,
                  unsigned argument, ErrorEmitter emitError) {
  auto getAttribute = [&](StringRef name) {
    return function ? function.getArgAttr(index, name) : Attribute();
  };
  KernelParameter parameter = {Argument, argument};
  if (Type pointee = function ? getPointee(function, index) : Type();
      pointee && isa<LLVM::LLVMPointerType>(type)) {
    parameter.source = Pointee;
    type = pointee;
  }
  Type record = getPassedRecord(type);
  std::optional<Storage> storage = getStorage(record ? record : type);
  if (!storage || storage->bytes == 0 || isa<KLDialect>(type.getDialect()))
    return emitError() << "argument " << argument << " is " << type
                       << ", which cannot be passed to a kernel";
  parameter.storage = *storage;
  parameter.type = type;
  if (isTensorMap(type))
    parameter.storage.alignment = 64;
  if (auto alignment = dyn_cast_if_present<IntegerAttr>(
          getAttribute(LLVM::LLVMDialect::getAlignAttrName()));
      alignment && parameter.source == Pointee)
    parameter.storage.alignment = std::max<int64_t>(alignment.getInt(), 1);
  return parameter;
}

using MemRefExpansion = void (*)(KernelParameters &, MemRefType, unsigned);

static FailureOr<KernelParameters> expand(Kernel kernel, TypeRange arguments,
                                          MemRefExpansion addMemRef,
                                          ErrorEmitter emitError) {
  FunctionOpInterface function = kernel.getFunction();
  bool isLowered = function && isa<LLVM::LLVMFuncOp>(*function);
  KernelParameters parameters;
  for (auto [argument, type] : llvm::enumerate(arguments)) {
    if (auto buffer = dyn_cast<BaseMemRefType>(type);
        buffer && failed(verifyMemRefArgument(buffer, argument, emitError)))
      return failure();
    if (auto memref = dyn_cast<MemRefType>(type)) {
      size_t first = parameters.size();
      addMemRef(parameters, memref, argument);
      for (KernelParameter &part : llvm::drop_begin(parameters, first))
        part.type = memref;
      continue;
    }
    unsigned index = isLowered ? parameters.size() : argument;
    if (function && index >= function.getNumArguments())
      return emitError() << "has more arguments than its kernel";
    FailureOr<KernelParameter> parameter =
        getWholeParameter(function, index, type, argument, emitError);
    if (failed(parameter))
      return failure();
    parameters.push_back(*parameter);
  }
  return parameters;
}

/// Whether a value of type `given` is, once lowered, an `expected`.
static bool lowersTo(Type given, Type expected) {
  if (given == expected)
    return true;
  if (given.isIndex())
    return expected.isInteger(64);
  if (isa<LLVM::LLVMPointerType>(given))
    return isa<LLVM::LLVMPointerType>(expected);
  if (auto complex = dyn_cast<ComplexType>(given))
    return expected == LLVM::LLVMStructType::getLiteral(
                           given.getContext(), {complex.getElementType(),
                                                complex.getElementType()});
  return given.isInteger() && expected.isInteger(given.getIntOrFloatBitWidth());
}

/// An `llvm.func` that the user lowered has one of upstream's two layouts.
static FailureOr<KernelParameters> matchUpstreamLayout(Kernel kernel,
                                                       TypeRange arguments,
                                                       ErrorEmitter emitError) {
  ArrayRef<Type> expected = kernel.getFunction().getArgumentTypes();
  size_t unpacked = 0;
  bool hasStaticMemRefs = true;
  for (Type type : arguments) {
    auto memref = dyn_cast<MemRefType>(type);
    unpacked += memref ? countDescriptorWords(memref.getRank()) : 1;
    hasStaticMemRefs &= !memref || memref.hasStaticShape();
  }
  bool isBare = hasStaticMemRefs && expected.size() == arguments.size();
  if (!isBare && expected.size() != unpacked)
    return emitError() << "passes " << unpacked
                       << " parameters, but the kernel takes "
                       << expected.size();
  FailureOr<KernelParameters> parameters = expand(
      kernel, arguments, isBare ? addBarePointer : addDescriptor, emitError);
  if (failed(parameters))
    return failure();
  for (auto [parameter, type] : llvm::zip_equal(*parameters, expected)) {
    Type given = parameter.source == Pointee ? arguments[parameter.argument]
                                             : parameter.getPassedType();
    // Upstream's `index-bitwidth=32`.
    if (given.isIndex() && type.isInteger(32))
      parameter.storage = storageOf(type);
    else if (!lowersTo(given, type))
      return emitError() << "passes " << given << " for argument "
                         << parameter.argument << ", but the kernel takes "
                         << type;
  }
  return parameters;
}

/// The arguments that launches give, unless the user lowered the kernel.
static std::optional<ArrayRef<Type>> getSourceArguments(Kernel kernel) {
  if (!isa<LLVM::LLVMFuncOp>(*kernel.getFunction()))
    return kernel.getFunction().getArgumentTypes();
  if (auto type = kernel->getAttrOfType<TypeAttr>(attr::sourceType))
    if (auto function = dyn_cast<FunctionType>(type.getValue()))
      return function.getInputs();
  return std::nullopt;
}

FailureOr<KernelParameters> mlir::kl::getParameters(Kernel kernel,
                                                    ErrorEmitter emitError) {
  return expand(kernel,
                getSourceArguments(kernel).value_or(
                    kernel.getFunction().getArgumentTypes()),
                addCompactMemRef, emitError);
}

FailureOr<KernelParameters> mlir::kl::getParameters(Kernel kernel,
                                                    TypeRange arguments,
                                                    ErrorEmitter emitError) {
  std::optional<ArrayRef<Type>> expected = getSourceArguments(kernel);
  if (!expected)
    return matchUpstreamLayout(kernel, arguments, emitError);
  if (arguments.size() != expected->size())
    return emitError() << "passes " << arguments.size()
                       << " arguments, but the kernel takes "
                       << expected->size();
  for (auto [index, given, wanted] : llvm::enumerate(arguments, *expected))
    if (given != wanted)
      return emitError() << "passes " << given << " for argument " << index
                         << ", but the kernel takes " << wanted;
  return getParameters(kernel, emitError);
}

FailureOr<KernelParameters> mlir::kl::getParameters(KernelType type,
                                                    ErrorEmitter emitError) {
  return expand(Kernel(), type.getArguments(), addCompactMemRef, emitError);
}

FailureOr<KernelType> mlir::kl::getKernelType(Kernel kernel,
                                              ErrorEmitter emitError) {
  FailureOr<KernelParameters> parameters = getParameters(kernel, emitError);
  if (failed(parameters))
    return failure();
  SmallVector<Type> arguments;
  for (const KernelParameter &parameter : *parameters)
    if (parameter.argument == arguments.size())
      arguments.push_back(parameter.type);
  return KernelType::get(kernel->getContext(), arguments);
}

Type KernelParameter::getPassedType() const {
  if (Type record = getPassedRecord(type))
    return record;
  if (source == Argument || source == Pointee)
    return type;
  if (source == AllocatedPointer || source == AlignedPointer)
    return LLVM::LLVMPointerType::get(type.getContext());
  return IndexType::get(type.getContext());
}

int64_t mlir::kl::getParameterBytes(ArrayRef<KernelParameter> parameters) {
  Storage all;
  for (const KernelParameter &parameter : parameters)
    all.append(parameter.storage);
  return all.bytes;
}
