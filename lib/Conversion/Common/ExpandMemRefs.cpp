// Rewrites views, copies and atomics as `memref` ops that have a lowering.

#include "KernelLaunch/Dialect/IR/KernelABI.h"
#include "LowerToLLVM.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::kl;

/// Upstream copies a strided buffer by calling its runner library, which
/// neither devices nor users' programs have.
static LogicalResult expandStridedCopy(memref::CopyOp op,
                                       PatternRewriter &rewriter) {
  auto source = dyn_cast<MemRefType>(op.getSource().getType());
  auto target = dyn_cast<MemRefType>(op.getTarget().getType());
  auto isBlock = [](MemRefType type) {
    return type.getLayout().isIdentity() ||
           (type.hasStaticShape() && type.getNumElements() > 0 &&
            memref::isStaticShapeAndContiguousRowMajor(type));
  };
  if (!source || !target || (isBlock(source) && isBlock(target)))
    return rewriter.notifyMatchFailure(op, "unranked, or one memcpy");
  Location loc = op.getLoc();
  SmallVector<Value> sizes;
  for (int64_t dim = 0; dim < source.getRank(); ++dim)
    sizes.push_back(memref::DimOp::create(rewriter, loc, op.getSource(), dim));
  SmallVector<Value> zeros(sizes.size(),
                           arith::ConstantIndexOp::create(rewriter, loc, 0));
  SmallVector<Value> ones(sizes.size(),
                          arith::ConstantIndexOp::create(rewriter, loc, 1));
  scf::buildLoopNest(
      rewriter, loc, zeros, sizes, ones,
      [&](OpBuilder &b, Location, ValueRange indices) {
        Value element = memref::LoadOp::create(b, loc, op.getSource(), indices);
        memref::StoreOp::create(b, loc, element, op.getTarget(), indices);
      });
  rewriter.eraseOp(op);
  return success();
}

static void copyAtRank(ImplicitLocOpBuilder &b, memref::CopyOp op,
                       int64_t rank) {
  auto withRank = [&](Value buffer) -> Value {
    auto type = cast<BaseMemRefType>(buffer.getType());
    if (type.hasRank())
      return buffer;
    SmallVector<int64_t> open(rank, ShapedType::kDynamic);
    auto layout = b.getAttr<StridedLayoutAttr>(ShapedType::kDynamic, open);
    return memref::CastOp::create(b,
                                  MemRefType::get(open, type.getElementType(),
                                                  layout,
                                                  type.getMemorySpace()),
                                  buffer);
  };
  Value source = withRank(op.getSource());
  memref::CopyOp::create(b, source, withRank(op.getTarget()));
}

static void expandUnrankedCopy(memref::CopyOp op) {
  auto source = dyn_cast<MemRefType>(op.getSource().getType());
  auto target = dyn_cast<MemRefType>(op.getTarget().getType());
  if (source && target)
    return;
  ImplicitLocOpBuilder b(op.getLoc(), op);
  if (source || target) {
    copyAtRank(b, op, (source ? source : target).getRank());
    return op.erase();
  }
  Value rank = memref::RankOp::create(b, op.getSource());
  auto compareRank = [&](arith::CmpIPredicate predicate, int64_t number) {
    return arith::CmpIOp::create(b, predicate, rank,
                                 arith::ConstantIndexOp::create(b, number));
  };
  cf::AssertOp::create(b, compareRank(arith::CmpIPredicate::ule, maxPassedRank),
                       "an unranked copy has at most " +
                           std::to_string(maxPassedRank) + " dims");
  for (int64_t known = 0; known <= maxPassedRank; ++known) {
    b.setInsertionPoint(op);
    auto choice =
        scf::IfOp::create(b, compareRank(arith::CmpIPredicate::eq, known));
    b.setInsertionPointToStart(choice.thenBlock());
    copyAtRank(b, op, known);
  }
  op.erase();
}

void mlir::kl::expandUnrankedCopies(Operation *module) {
  for (Operation *function : getOwnOps(module))
    function->walk(expandUnrankedCopy);
}

/// LLVM has no atomic multiply.
static LogicalResult expandAtomicMultiply(memref::AtomicRMWOp op,
                                          PatternRewriter &rewriter) {
  if (op.getKind() != arith::AtomicRMWKind::muli &&
      op.getKind() != arith::AtomicRMWKind::mulf)
    return rewriter.notifyMatchFailure(op, "has an instruction");
  auto loop = memref::GenericAtomicRMWOp::create(
      rewriter, op.getLoc(), op.getMemref(), op.getIndices());
  rewriter.setInsertionPointToStart(&loop.getAtomicBody().front());
  memref::AtomicYieldOp::create(
      rewriter, op.getLoc(),
      arith::getReductionOp(op.getKind(), rewriter, op.getLoc(),
                            loop.getCurrentValue(), op.getValue()));
  rewriter.replaceOp(op, loop);
  return success();
}

void mlir::kl::addMemRefExpansions(RewritePatternSet &patterns) {
  memref::populateExpandOpsPatterns(patterns);
  memref::populateExpandStridedMetadataPatterns(patterns);
  memref::populateExpandReallocPatterns(patterns);
  patterns.add(expandStridedCopy);
  patterns.add(expandAtomicMultiply);
}
