#include "KernelLaunch/Dialect/IR/Storage.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kl;

/// Sizes saturate here, far above every limit, so that sums cannot overflow.
static constexpr uint64_t hugeBytes = uint64_t(1) << 48;

int64_t Storage::append(Storage field) {
  auto offset = static_cast<int64_t>(llvm::alignTo(bytes, field.alignment));
  bytes = std::min<int64_t>(offset + field.bytes, hugeBytes);
  alignment = std::max(alignment, field.alignment);
  return offset;
}

static int64_t multiplySizes(uint64_t size, uint64_t count) {
  return static_cast<int64_t>(
      std::min(llvm::SaturatingMultiply(size, count), hugeBytes));
}

std::optional<Storage> mlir::kl::repeat(std::optional<Storage> element,
                                        ArrayRef<int64_t> counts) {
  for (int64_t count : counts)
    if (element)
      element->bytes = multiplySizes(element->bytes, count);
  return element;
}

static int64_t getScalarBits(Type type) {
  return type.isIntOrFloat() ? type.getIntOrFloatBitWidth() : 64;
}

static Storage selfAligned(int64_t bits) {
  auto bytes =
      static_cast<int64_t>(llvm::PowerOf2Ceil(llvm::divideCeil(bits, 8)));
  return {.bytes = bytes, .alignment = std::max<int64_t>(bytes, 1)};
}

static std::optional<Storage> getStructStorage(LLVM::LLVMStructType type) {
  if (type.isOpaque())
    return std::nullopt;
  Storage whole;
  for (Type fieldType : type.getBody()) {
    std::optional<Storage> field = getStorage(fieldType);
    if (!field)
      return std::nullopt;
    whole.append({field->bytes, type.isPacked() ? 1 : field->alignment});
  }
  whole.append({.bytes = 0, .alignment = whole.alignment});
  return whole;
}

std::optional<Storage> mlir::kl::getStorage(Type type) {
  using Result = std::optional<Storage>;
  return TypeSwitch<Type, Result>(type)
      .Case<IntegerType, FloatType, IndexType, LLVM::LLVMPointerType,
            KernelType, StreamType, EventType>([](Type scalar) -> Result {
        int64_t bits = getScalarBits(scalar);
        if (bits <= 128)
          return selfAligned(bits);
        return repeat(selfAligned(128), llvm::divideCeilSigned(bits, 128));
      })
      .Case([](ComplexType complex) {
        return repeat(getStorage(complex.getElementType()), 2);
      })
      .Case([](VectorType vector) -> Result {
        if (vector.isScalable())
          return std::nullopt;
        ArrayRef<int64_t> shape = vector.getShape();
        int64_t bits = getScalarBits(vector.getElementType());
        if (shape.empty())
          return selfAligned(bits);
        return repeat(selfAligned(multiplySizes(bits, shape.back())),
                      shape.drop_back());
      })
      .Case([](MemRefType memref) -> Result {
        // As an element of another memref: its descriptor.
        return repeat(selfAligned(64), countDescriptorWords(memref.getRank()));
      })
      .Case([](LLVM::LLVMArrayType array) {
        return repeat(getStorage(array.getElementType()),
                      static_cast<int64_t>(array.getNumElements()));
      })
      .Case(getStructStorage)
      .Default(std::nullopt);
}

bool mlir::kl::isExternalVariable(Operation *symbol) {
  if (auto global = dyn_cast<memref::GlobalOp>(symbol))
    return global.isExternal() && global.isPublic();
  auto global = dyn_cast<LLVM::GlobalOp>(symbol);
  return global && global.getLinkage() == LLVM::Linkage::External &&
         !global.getValueOrNull() && !global.getInitializerBlock();
}

std::optional<Storage> mlir::kl::getVariableStorage(Operation *symbol) {
  if (!isa_and_present<gpu::GPUModuleOp>(symbol->getParentOp()))
    return std::nullopt;
  if (auto global = dyn_cast<memref::GlobalOp>(symbol);
      global && !global.getConstant() && !isSharedMemory(global.getType()))
    return repeat(getStorage(global.getType().getElementType()),
                  global.getType().getShape());
  if (auto global = dyn_cast<LLVM::GlobalOp>(symbol);
      global && !global.getConstant() &&
      global.getAddrSpace() != sharedAddressSpace)
    return getStorage(global.getType());
  return std::nullopt;
}
