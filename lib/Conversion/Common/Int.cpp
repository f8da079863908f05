#include "Int.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::kl;

Value mlir::kl::splat(ImplicitLocOpBuilder &b, Type type, TypedAttr scalar) {
  if (auto vector = dyn_cast<VectorType>(type))
    scalar = DenseElementsAttr::get(vector, ArrayRef<Attribute>(scalar));
  return arith::ConstantOp::create(b, scalar);
}

Type mlir::kl::withElement(Type type, Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

static IntegerAttr truncate(Builder &b, unsigned bits, uint64_t number) {
  return b.getIntegerAttr(
      b.getIntegerType(bits),
      APInt(bits, number, /*isSigned=*/false, /*implicitTrunc=*/true));
}

Int Int::constant(ImplicitLocOpBuilder &b, unsigned bits, uint64_t number) {
  return {b, arith::ConstantOp::create(b, truncate(b, bits, number))};
}

Int Int::like(uint64_t number) const {
  return {*b, splat(*b, value.getType(), truncate(*b, getBits(), number))};
}

Int Int::fromIndex(ImplicitLocOpBuilder &b, OpFoldResult index, unsigned bits) {
  if (std::optional<int64_t> number = getConstantIntValue(index))
    return constant(b, bits, *number);
  return {b, arith::IndexCastOp::create(b, b.getIntegerType(bits),
                                        cast<Value>(index))};
}

std::optional<uint64_t> Int::getConstant() const {
  APInt number;
  if (!matchPattern(value, m_ConstantInt(&number)))
    return std::nullopt;
  return number.getLimitedValue();
}

Int Int::resize(unsigned bits) const {
  if (bits == getBits())
    return *this;
  Type type = withElement(value.getType(), b->getIntegerType(bits));
  return {*b, bits < getBits() ? b->createOrFold<arith::TruncIOp>(type, value)
                               : b->createOrFold<arith::ExtUIOp>(type, value)};
}

Value Int::toIndex() const {
  return b->createOrFold<arith::IndexCastUIOp>(b->getIndexType(), value);
}

Int Int::compare(arith::CmpIPredicate predicate, Operand other) const {
  return {*b, b->createOrFold<arith::CmpIOp>(predicate, value, resolve(other))};
}

Int Int::select(Int whenTrue, Int whenFalse) const {
  return {*b, b->createOrFold<arith::SelectOp>(value, whenTrue.value,
                                               whenFalse.value)};
}

Value Int::branch(Type type, function_ref<Value()> whenTrue,
                  function_ref<Value()> whenFalse) const {
  if (std::optional<uint64_t> known = getConstant())
    return *known ? whenTrue() : whenFalse();
  auto choice = scf::IfOp::create(*b, type, value, /*withElseRegion=*/true);
  OpBuilder::InsertionGuard restore(*b);
  b->setInsertionPointToStart(choice.thenBlock());
  scf::YieldOp::create(*b, whenTrue());
  b->setInsertionPointToStart(choice.elseBlock());
  scf::YieldOp::create(*b, whenFalse());
  return choice.getResult(0);
}

void Int::guard(function_ref<void()> whenTrue) const {
  if (std::optional<uint64_t> known = getConstant()) {
    if (*known)
      whenTrue();
    return;
  }
  auto choice = scf::IfOp::create(*b, value, /*withElseRegion=*/false);
  OpBuilder::InsertionGuard restore(*b);
  b->setInsertionPointToStart(choice.thenBlock());
  whenTrue();
}

Int mlir::kl::lowBits(Int count, unsigned bits) {
  Int wide = count.resize(bits);
  return wide.like(-1) >> (wide.like(bits) - wide);
}
