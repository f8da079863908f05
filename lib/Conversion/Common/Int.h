// Integer arithmetic written as C++ expressions, which folds as it builds.

#ifndef KERNELLAUNCH_LIB_CONVERSION_COMMON_INT_H
#define KERNELLAUNCH_LIB_CONVERSION_COMMON_INT_H

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::kl {

/// `scalar`, repeated if `type` is a vector.
Value splat(ImplicitLocOpBuilder &b, Type type, TypedAttr scalar);

/// `type` with another element type.
Type withElement(Type type, Type element);

/// An unsigned integer of fixed width, or a vector of them. Operators build
/// `arith` ops.
class Int {
public:
  Int() = default;
  Int(ImplicitLocOpBuilder &b, Value value) : b(&b), value(value) {}

  static Int constant(ImplicitLocOpBuilder &b, unsigned bits, uint64_t number);
  static Int i32(ImplicitLocOpBuilder &b, uint64_t number) {
    return constant(b, 32, number);
  }
  static Int i64(ImplicitLocOpBuilder &b, uint64_t number) {
    return constant(b, 64, number);
  }
  static Int fromIndex(ImplicitLocOpBuilder &b, OpFoldResult index,
                       unsigned bits);

  operator Value() const { return value; }
  unsigned getBits() const {
    return getElementTypeOrSelf(value).getIntOrFloatBitWidth();
  }
  std::optional<uint64_t> getConstant() const;

  /// A constant of this type.
  Int like(uint64_t number) const;
  /// Truncates, or extends with zeros.
  Int resize(unsigned bits) const;
  Value toIndex() const;

  /// The right side of an operator: an `Int` of the same width, or a number.
  struct Operand {
    Operand(Int given) : value(given) {}
    Operand(std::integral auto number) : number(number) {}

    Value value;
    uint64_t number = 0;
  };

  Int operator+(Operand other) const { return apply<arith::AddIOp>(other); }
  Int operator-(Operand other) const { return apply<arith::SubIOp>(other); }
  Int operator*(Operand other) const { return apply<arith::MulIOp>(other); }
  Int operator/(Operand other) const { return apply<arith::DivUIOp>(other); }
  Int operator&(Operand other) const { return apply<arith::AndIOp>(other); }
  Int operator|(Operand other) const { return apply<arith::OrIOp>(other); }
  Int operator^(Operand other) const { return apply<arith::XOrIOp>(other); }
  Int operator<<(Operand other) const { return apply<arith::ShLIOp>(other); }
  Int operator>>(Operand other) const { return apply<arith::ShRUIOp>(other); }
  Int operator~() const { return *this ^ -1; }
  Int min(Operand other) const { return apply<arith::MinUIOp>(other); }

  Int equals(Operand other) const {
    return compare(arith::CmpIPredicate::eq, other);
  }
  Int differsFrom(Operand other) const {
    return compare(arith::CmpIPredicate::ne, other);
  }
  Int isBelow(Operand other) const {
    return compare(arith::CmpIPredicate::ult, other);
  }
  Int isAbove(Operand other) const {
    return compare(arith::CmpIPredicate::ugt, other);
  }

  // For a one-bit condition.
  Int select(Int whenTrue, Int whenFalse) const;
  /// Builds `scf.if`, or one side alone when the condition is constant.
  Value branch(Type type, function_ref<Value()> whenTrue,
               function_ref<Value()> whenFalse) const;
  void guard(function_ref<void()> whenTrue) const;

private:
  Value resolve(Operand operand) const {
    return operand.value ? operand.value : Value(like(operand.number));
  }

  template <typename OpType>
  Int apply(Operand other) const {
    return {*b, b->createOrFold<OpType>(value, resolve(other))};
  }

  Int compare(arith::CmpIPredicate predicate, Operand other) const;

  ImplicitLocOpBuilder *b = nullptr;
  Value value;
};

/// A `bits`-wide integer whose low `count` bits are set; `count` is at least 1.
Int lowBits(Int count, unsigned bits);

} // namespace mlir::kl

#endif
