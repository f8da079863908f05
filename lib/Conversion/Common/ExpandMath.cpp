// Math ops that upstream's lowerings lack, or get wrong, on some target.

#include "Int.h"
#include "LowerToLLVM.h"
#include "mlir/Conversion/ComplexToStandard/ComplexToStandard.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::kl;

static Value integerLike(ImplicitLocOpBuilder &b, Value like, int64_t number) {
  return splat(b, like.getType(),
               b.getIntegerAttr(getElementTypeOrSelf(like), number));
}

static Value isOdd(ImplicitLocOpBuilder &b, Value number) {
  Value one = integerLike(b, number, 1);
  return arith::CmpIOp::create(b, arith::CmpIPredicate::eq,
                               arith::AndIOp::create(b, number, one), one);
}

/// The LLVM intrinsic is a bare approximation on AMD.
static LogicalResult expandSincos(math::SincosOp op,
                                  PatternRewriter &rewriter) {
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  Value sine = math::SinOp::create(b, op.getOperand(), op.getFastmath());
  Value cosine = math::CosOp::create(b, op.getOperand(), op.getFastmath());
  rewriter.replaceOp(op, {sine, cosine});
  return success();
}

/// The libraries take only a scalar `i32` exponent.
static LogicalResult expandFloatPower(math::FPowIOp op,
                                      PatternRewriter &rewriter) {
  Value exponent = op.getRhs();
  if (exponent.getType().isInteger(32))
    return rewriter.notifyMatchFailure(op, "the libraries have it");
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  // A large exponent may lose its last bit as a float, so the sign goes apart.
  Value base = math::AbsFOp::create(b, op.getLhs());
  Value size = math::PowFOp::create(
      b, base, arith::SIToFPOp::create(b, op.getType(), exponent),
      op.getFastmath());
  Value withSign = math::CopySignOp::create(b, size, op.getLhs());
  rewriter.replaceOpWithNewOp<arith::SelectOp>(op, isOdd(b, exponent), withSign,
                                               size);
  return success();
}

/// Squares and multiplies once for each bit of the exponent.
static LogicalResult expandIntegerPower(math::IPowIOp op,
                                        PatternRewriter &rewriter) {
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  Type element = getElementTypeOrSelf(op.getType());
  Value zero = integerLike(b, op, 0);
  Value one = integerLike(b, op, 1);
  Value first = arith::ConstantIndexOp::create(b, 0);
  Value step = arith::ConstantIndexOp::create(b, 1);
  Value bits = arith::ConstantIndexOp::create(
      b, element.isIndex() ? 64 : element.getIntOrFloatBitWidth());
  auto loop = scf::ForOp::create(
      b, first, bits, step, ValueRange{one, op.getLhs(), op.getRhs()},
      [&](OpBuilder &builder, Location loc, Value, ValueRange state) {
        ImplicitLocOpBuilder body(loc, builder);
        Value product = arith::MulIOp::create(body, state[0], state[1]);
        Value total = arith::SelectOp::create(body, isOdd(body, state[2]),
                                              product, state[0]);
        Value square = arith::MulIOp::create(body, state[1], state[1]);
        Value rest = arith::ShRUIOp::create(body, state[2], one);
        scf::YieldOp::create(body, ValueRange{total, square, rest});
      });
  // A negative power of anything but 1 and -1 rounds to zero.
  Value isNegative =
      arith::CmpIOp::create(b, arith::CmpIPredicate::slt, op.getRhs(), zero);
  Value isLarge = arith::CmpIOp::create(
      b, arith::CmpIPredicate::ne, math::AbsIOp::create(b, op.getLhs()), one);
  rewriter.replaceOpWithNewOp<arith::SelectOp>(
      op, arith::AndIOp::create(b, isNegative, isLarge), zero,
      loop.getResult(0));
  return success();
}

template <typename ClassOp>
static LogicalResult expandClassTest(ClassOp op, PatternRewriter &rewriter) {
  using enum arith::CmpFPredicate;
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  Type type = op.getOperand().getType();
  auto element = cast<FloatType>(getElementTypeOrSelf(type));
  const llvm::fltSemantics &format = element.getFloatSemantics();
  Value size = math::AbsFOp::create(b, op.getOperand());
  auto compare = [&](arith::CmpFPredicate predicate,
                     const APFloat &bound) -> Value {
    return arith::CmpFOp::create(
        b, predicate, size, splat(b, type, b.getFloatAttr(element, bound)));
  };
  Value result = compare(std::is_same_v<ClassOp, math::IsNaNOp>   ? UNO
                         : std::is_same_v<ClassOp, math::IsInfOp> ? OGT
                                                                  : OLE,
                         APFloat::getLargest(format));
  if (std::is_same_v<ClassOp, math::IsNormalOp>)
    result = arith::AndIOp::create(
        b, result, compare(OGE, APFloat::getSmallestNormalized(format)));
  rewriter.replaceOp(op, result);
  return success();
}

/// Upstream lowers the ops with two results on one dim only.
template <typename ExtendedOp>
static LogicalResult flattenOperands(ExtendedOp op, PatternRewriter &rewriter) {
  auto type = dyn_cast<VectorType>(op.getLhs().getType());
  if (!type || type.getRank() == 1)
    return rewriter.notifyMatchFailure(op, "has a lowering");
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  auto row = VectorType::get(type.getNumElements(), type.getElementType());
  Value left = vector::ShapeCastOp::create(b, row, op.getLhs());
  Value right = vector::ShapeCastOp::create(b, row, op.getRhs());
  SmallVector<Value, 2> results;
  for (auto [flat, shaped] : llvm::zip_equal(
           ExtendedOp::create(b, left, right)->getResults(), op->getResults()))
    results.push_back(vector::ShapeCastOp::create(b, shaped.getType(), flat));
  rewriter.replaceOp(op, results);
  return success();
}

bool mlir::kl::needsMathExpansion(Operation *op) {
  return isa<math::SincosOp, math::FPowIOp, math::IPowIOp, math::ClampFOp,
             math::IsNaNOp, math::IsInfOp, math::IsFiniteOp, math::IsNormalOp,
             arith::AddUIExtendedOp, arith::MulUIExtendedOp,
             arith::MulSIExtendedOp>(op);
}

void mlir::kl::addMathExpansions(RewritePatternSet &patterns) {
  patterns.add(expandSincos);
  patterns.add(expandFloatPower);
  patterns.add(expandIntegerPower);
  patterns.add(expandClassTest<math::IsNaNOp>);
  patterns.add(expandClassTest<math::IsInfOp>);
  patterns.add(expandClassTest<math::IsFiniteOp>);
  patterns.add(expandClassTest<math::IsNormalOp>);
  patterns.add(flattenOperands<arith::AddUIExtendedOp>);
  patterns.add(flattenOperands<arith::MulUIExtendedOp>);
  patterns.add(flattenOperands<arith::MulSIExtendedOp>);
  math::populateExpansionPatterns(patterns, {"clampf"});
}

bool mlir::kl::expandComplexOps(Operation *module) {
  MLIRContext *context = module->getContext();
  if (!context->getLoadedDialect("complex"))
    return false;
  // These patterns need complex operands, so they cannot share a conversion
  // with those that make structs of them.
  RewritePatternSet patterns(context);
  populateComplexToStandardConversionPatterns(patterns);
  ConversionTarget target(*context);
  target.markUnknownOpDynamicallyLegal(
      [](Operation *op) -> std::optional<bool> {
        StringRef name = op->getName().getStringRef();
        if (!name.consume_front("complex.") ||
            llvm::is_contained({"create", "re", "im"}, name))
          return true;
        return std::nullopt;
      });
  (void)applyPartialConversion(getOwnOps(module), target, std::move(patterns));
  return true;
}
