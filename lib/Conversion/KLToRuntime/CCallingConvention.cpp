// From the System V AMD64 psABI, section 3.2.3, and AAPCS64, section 6.8.

#include "CCallingConvention.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace mlir::kl;

namespace {
struct Field {
  int64_t offset;
  Storage storage;
  /// `f32` or `f64`, or null for whatever goes in integer registers.
  FloatType floatType;
};
using Fields = SmallVector<Field, 4>;
} // namespace

static void addFields(Fields &fields, Type type, int64_t offset);

static void addElements(Fields &fields, Type element, int64_t count,
                        int64_t offset) {
  for (int64_t index = 0; index < count; ++index)
    addFields(fields, element, offset + (index * storageOf(element).bytes));
}

static void addFields(Fields &fields, Type type, int64_t offset) {
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type)) {
    Storage whole;
    for (Type member : record.getBody()) {
      Storage storage = storageOf(member);
      int64_t alignment = record.isPacked() ? 1 : storage.alignment;
      addFields(fields, member,
                offset + whole.append({storage.bytes, alignment}));
    }
  } else if (auto array = dyn_cast<LLVM::LLVMArrayType>(type)) {
    addElements(fields, array.getElementType(),
                static_cast<int64_t>(array.getNumElements()), offset);
  } else if (auto complex = dyn_cast<ComplexType>(type)) {
    addElements(fields, complex.getElementType(), 2, offset);
  } else if (auto vector = dyn_cast<VectorType>(type);
             vector && (vector.getElementType().isF32() ||
                        vector.getElementType().isF64())) {
    addElements(fields, vector.getElementType(), vector.getNumElements(),
                offset);
  } else {
    bool isFloat = type.isF32() || type.isF64();
    fields.push_back(
        {offset, storageOf(type), isFloat ? cast<FloatType>(type) : nullptr});
  }
}

/// Empty for a value too large for any register.
static Fields getFields(const KernelParameter &parameter) {
  constexpr int64_t fourDoubles = 32;
  Fields fields;
  if (parameter.storage.bytes <= fourDoubles)
    addFields(fields, parameter.getPassedType(), 0);
  return fields;
}

/// The type of a parameter that LLVM passes as C does, or null.
static Type getScalarType(const KernelParameter &parameter, Builder &b) {
  Type type = parameter.getPassedType();
  if (type.isF32() || type.isF64())
    return type;
  if (isa<LLVM::LLVMPointerType>(type))
    return b.getType<LLVM::LLVMPointerType>();
  if (type.isIntOrIndexOrFloat() && parameter.storage.bytes <= 16)
    return b.getIntegerType(8 * parameter.storage.bytes);
  return {};
}

static CParameter inMemory(Builder &b,
                           ArrayRef<NamedAttribute> attributes = {}) {
  return {{b.getType<LLVM::LLVMPointerType>()},
          true,
          b.getDictionaryAttr(attributes)};
}

/// One `i64` or `f64` for each eight bytes that hold anything. Empty if the
/// value belongs in memory.
static SmallVector<Type, 2> getEightbytes(const KernelParameter &parameter,
                                          Builder &b) {
  SmallVector<Type, 2> types;
  if (parameter.storage.bytes > 16)
    return types;
  for (const Field &field : getFields(parameter)) {
    if (field.offset % field.storage.alignment != 0)
      return {};
    size_t end = llvm::divideCeil(field.offset + field.storage.bytes, 8);
    types.resize(std::max(types.size(), end), b.getF64Type());
    if (!field.floatType)
      std::fill(types.begin() + field.offset / 8, types.begin() + end,
                b.getI64Type());
  }
  return types;
}

namespace {
class X86Classifier {
public:
  CParameter classify(const KernelParameter &parameter, Builder &b) {
    if (Type scalar = getScalarType(parameter, b)) {
      if (scalar.isInteger(128))
        take({b.getI64Type(), b.getI64Type()});
      else
        take(scalar);
      return {{scalar}};
    }
    SmallVector<Type, 2> eightbytes = getEightbytes(parameter, b);
    if (!eightbytes.empty() && take(eightbytes))
      return {eightbytes};
    auto bytes =
        LLVM::LLVMArrayType::get(b.getI8Type(), parameter.storage.bytes);
    return inMemory(
        b, {{LLVM::LLVMDialect::getByValAttrName(), TypeAttr::get(bytes)},
            {LLVM::LLVMDialect::getAlignAttrName(),
             b.getI64IntegerAttr(
                 std::max<int64_t>(parameter.storage.alignment, 8))}});
  }

private:
  /// A value gets all the registers that it needs, or none.
  bool take(ArrayRef<Type> types) {
    int64_t floats = llvm::count_if(types, llvm::IsaPred<FloatType>);
    int64_t integers = std::ssize(types) - floats;
    if (integers > freeIntegers || floats > freeFloats)
      return false;
    freeIntegers -= integers;
    freeFloats -= floats;
    return true;
  }

  int64_t freeIntegers = 6;
  int64_t freeFloats = 8;
};
} // namespace

static CParameter classifyForAArch64(const KernelParameter &parameter,
                                     Builder &b) {
  if (Type scalar = getScalarType(parameter, b))
    return {{scalar}};
  Fields fields = getFields(parameter);
  int64_t bytes = parameter.storage.bytes;
  int64_t alignment = storageOf(parameter.getPassedType()).alignment;
  // Only its members' alignment counts, and a vector has its own on the struct.
  if (isa<VectorType>(parameter.getPassedType()))
    alignment = 1;
  FloatType common = fields.empty() ? nullptr : fields.front().floatType;
  bool isHomogeneous =
      common && fields.size() <= 4 &&
      std::ssize(fields) * fields.front().storage.bytes == bytes &&
      llvm::all_of(fields, [&](const Field &field) {
        return field.floatType == common;
      });
  if (isHomogeneous)
    return {
        {LLVM::LLVMArrayType::get(common, fields.size())},
        false,
        b.getDictionaryAttr({{LLVM::LLVMDialect::getStackAlignmentAttrName(),
                              b.getI64IntegerAttr(alignment >= 16 ? 16 : 8)}})};
  if (bytes > 16)
    return inMemory(b);
  if (bytes <= 8 || alignment == 16)
    return {{b.getIntegerType(bytes <= 8 ? 64 : 128)}};
  return {{LLVM::LLVMArrayType::get(b.getI64Type(), 2)}};
}

SmallVector<CParameter> mlir::kl::classify(ArrayRef<KernelParameter> parameters,
                                           const llvm::Triple &triple) {
  X86Classifier x86;
  return llvm::map_to_vector(parameters, [&](KernelParameter parameter) {
    parameter.storage = pad(parameter.storage);
    Builder b(parameter.type.getContext());
    return triple.isAArch64() ? classifyForAArch64(parameter, b)
                              : x86.classify(parameter, b);
  });
}
