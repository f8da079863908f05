#include "ValueForms.h"

#include "KernelLaunch-c/Values.h"
#include "KernelLaunch/Dialect/IR/KernelABI.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kl;
using Kind = ValueForm::Kind;
using Form = std::optional<ValueForm>;

namespace {
struct ElementCode {
  StringLiteral name;
  std::optional<APFloat::Semantics> semantics;
};
} // namespace

/// By DLPack's code.
static constexpr ElementCode codes[] = {
    {"int"},
    {"uint"},
    {"float"},
    {"opaque"},
    {"bfloat", APFloat::S_BFloat},
    {"complex"},
    {"bool"},
    {"float8_e3m4", APFloat::S_Float8E3M4},
    {"float8_e4m3", APFloat::S_Float8E4M3},
    {"float8_e4m3b11fnuz", APFloat::S_Float8E4M3B11FNUZ},
    {"float8_e4m3fn", APFloat::S_Float8E4M3FN},
    {"float8_e4m3fnuz", APFloat::S_Float8E4M3FNUZ},
    {"float8_e5m2", APFloat::S_Float8E5M2},
    {"float8_e5m2fnuz", APFloat::S_Float8E5M2FNUZ},
    {"float8_e8m0fnu", APFloat::S_Float8E8M0FNU}};

std::string mlir::kl::describeElement(uint8_t code, unsigned bits) {
  if (code == KlOpaque || code >= std::size(codes))
    return "a type that no memref has";
  std::string name = codes[code].name.str();
  return code < KlBool ? name + std::to_string(bits) : name;
}

static std::optional<uint8_t> getCode(Type type) {
  if (type.isInteger(1))
    return KlBool;
  if (type.isIndex() ||
      (type.isInteger() &&
       llvm::is_contained({8U, 16U, 32U, 64U}, type.getIntOrFloatBitWidth())))
    return type.isUnsignedInteger() ? KlUnsigned : KlSigned;
  if (type.isF16() || type.isF32() || type.isF64())
    return KlFloat;
  if (auto complex = dyn_cast<ComplexType>(type);
      complex && getCode(complex.getElementType()) == KlFloat)
    return KlComplex;
  if (auto real = dyn_cast<FloatType>(type))
    for (auto [code, entry] : llvm::enumerate(codes))
      if (entry.semantics == APFloat::SemanticsToEnum(real.getFloatSemantics()))
        return code;
  return std::nullopt;
}

static std::optional<ElementForm> getElementForm(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  Type scalar = vector ? vector.getElementType() : type;
  std::optional<uint8_t> code = getCode(scalar);
  std::optional<Storage> storage = getStorage(type);
  if (!code || !storage ||
      (vector && (vector.getRank() != 1 || code == KlBool)))
    return std::nullopt;
  return ElementForm{
      .code = *code,
      .bits = static_cast<uint8_t>(8 * getStorage(scalar)->bytes),
      .isSignless = code == KlSigned && !scalar.isSignedInteger(),
      .lanes = vector ? vector.getNumElements() : 0,
      .bytes = storage->bytes,
      .alignment = storage->alignment};
}

static Form getMemRefForm(BaseMemRefType type) {
  std::optional<ElementForm> element = getElementForm(type.getElementType());
  auto ranked = dyn_cast<MemRefType>(type);
  if (!element || isSharedMemory(type) || (ranked && !ranked.isStrided()))
    return std::nullopt;
  if (!ranked)
    return ValueForm{.kind = Kind::UnrankedMemRef,
                     .bytes = sizeof(UnrankedDescriptor),
                     .element = *element};
  ValueForm form = {.kind = Kind::MemRef,
                    .element = *element,
                    .shape = ranked.getShape().vec()};
  if (!ranked.getLayout().isIdentity()) {
    auto [strides, offset] = ranked.getStridesAndOffset();
    form.strides.assign(strides.begin(), strides.end());
    form.memrefOffset = ShapedType::isDynamic(offset) ? 0 : offset;
  }
  return form;
}

static Form getRepeatedForm(Kind kind, Type element, int64_t count) {
  Form field = getForm(element);
  if (!field)
    return std::nullopt;
  return ValueForm{.kind = kind, .fields = {std::move(*field)}, .count = count};
}

static Form getVectorForm(VectorType type) {
  if (type.getRank() > 1)
    return getRepeatedForm(
        Kind::Repeated,
        type.cloneWith(type.getShape().drop_front(), type.getElementType()),
        type.getDimSize(0));
  // Other elements are packed with no padding between them.
  if (std::optional<uint8_t> code = getCode(type.getElementType());
      !code || code == KlBool)
    return std::nullopt;
  return getRepeatedForm(Kind::Repeated, type.getElementType(),
                         type.getNumElements());
}

static Form getStructForm(LLVM::LLVMStructType type) {
  ValueForm form = {.kind = Kind::Struct};
  Storage whole;
  for (Type member : type.getBody()) {
    Form field = getForm(member);
    if (!field)
      return std::nullopt;
    field->offset = whole.append(
        {field->bytes, type.isPacked() ? 1 : getStorage(member)->alignment});
    form.fields.push_back(std::move(*field));
  }
  return form;
}

static Form getIntegerForm(IntegerType type) {
  using enum ValueForm::Sign;
  ValueForm form = {.kind = Kind::Integer, .bits = type.getWidth()};
  if (!type.isSignless() || type.getWidth() == 1)
    form.sign = type.isSigned() ? Signed : Unsigned;
  return form.bits == 0 ? Form() : form;
}

Form mlir::kl::getForm(Type type) {
  if (isTensorMap(type))
    return getForm(getPassedRecord(type));
  std::optional<Storage> storage = getStorage(type);
  if (!storage && !isa<UnrankedMemRefType>(type))
    return std::nullopt;
  Form form =
      TypeSwitch<Type, Form>(type)
          .Case(getIntegerForm)
          .Case([](IndexType) {
            return ValueForm{.kind = Kind::Integer,
                             .bits = 64,
                             .sign = ValueForm::Sign::Signed};
          })
          .Case([](FloatType real) {
            return ValueForm{.kind = Kind::Float,
                             .bits = real.getWidth(),
                             .semantics = &real.getFloatSemantics()};
          })
          .Case([](ComplexType complex) {
            return getRepeatedForm(Kind::Complex, complex.getElementType(), 2);
          })
          .Case([](LLVM::LLVMArrayType array) {
            return getRepeatedForm(
                Kind::Repeated, array.getElementType(),
                static_cast<int64_t>(array.getNumElements()));
          })
          .Case(getVectorForm)
          .Case(getStructForm)
          .Case<MemRefType, UnrankedMemRefType>(getMemRefForm)
          .Case([](LLVM::LLVMPointerType) { return ValueForm{Kind::Pointer}; })
          .Case([](StreamType) { return ValueForm{Kind::Stream}; })
          .Case<EventType, KernelType>(
              [](Type) { return ValueForm{Kind::Handle}; })
          .Default(std::nullopt);
  if (form) {
    form->type = debugString(type);
    form->bytes = storage ? storage->bytes : form->bytes;
  }
  return form;
}
