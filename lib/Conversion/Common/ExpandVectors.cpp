// Rewrites `vector` ops as those on one dim that have a lowering.

#include "LowerToLLVM.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"

using namespace mlir;
using namespace mlir::kl;

static Value offsetIndex(OpBuilder &b, Value index, int64_t offset) {
  return b.createOrFold<arith::AddIOp>(
      index.getLoc(), index,
      arith::ConstantIndexOp::create(b, index.getLoc(), offset));
}

/// LLVM loads and stores one row at a time. Gives the indices of each, or none
/// if `op` has one row or one element.
template <typename OpType>
static SmallVector<SmallVector<Value>> getRows(OpBuilder &b, OpType op) {
  VectorType type = op.getVectorType();
  if (type.getRank() < 2 ||
      isa<VectorType>(op.getMemRefType().getElementType()))
    return {};
  SmallVector<SmallVector<Value>> rows(type.getDimSize(0), op.getIndices());
  for (auto [row, indices] : llvm::enumerate(rows)) {
    Value &outer = indices[indices.size() - type.getRank()];
    outer = offsetIndex(b, outer, static_cast<int64_t>(row));
  }
  return rows;
}

static LogicalResult expandRowLoads(vector::LoadOp op,
                                    PatternRewriter &rewriter) {
  SmallVector<SmallVector<Value>> rows = getRows(rewriter, op);
  if (rows.empty())
    return failure();
  VectorType type = op.getVectorType();
  Value result = arith::ConstantOp::create(rewriter, op.getLoc(),
                                           rewriter.getZeroAttr(type));
  for (auto [row, indices] : llvm::enumerate(rows)) {
    Value part = vector::LoadOp::create(
        rewriter, op.getLoc(), VectorType(VectorType::Builder(type).dropDim(0)),
        op.getBase(), indices);
    result = vector::InsertOp::create(rewriter, op.getLoc(), part, result,
                                      static_cast<int64_t>(row));
  }
  rewriter.replaceOp(op, result);
  return success();
}

static LogicalResult expandRowStores(vector::StoreOp op,
                                     PatternRewriter &rewriter) {
  SmallVector<SmallVector<Value>> rows = getRows(rewriter, op);
  if (rows.empty())
    return failure();
  for (auto [row, indices] : llvm::enumerate(rows)) {
    Value part = vector::ExtractOp::create(
        rewriter, op.getLoc(), op.getValueToStore(), static_cast<int64_t>(row));
    vector::StoreOp::create(rewriter, op.getLoc(), part, op.getBase(), indices);
  }
  rewriter.eraseOp(op);
  return success();
}

/// LLVM indexes rows by constants only, so this tries each and selects one.
/// `buildAt` builds `op` for another position.
template <typename OpType>
static LogicalResult
selectRow(OpType op, VectorType type, PatternRewriter &rewriter,
          function_ref<Value(ArrayRef<OpFoldResult>)> buildAt) {
  SmallVector<OpFoldResult> position = op.getMixedPosition();
  auto *open = llvm::find_if(position, llvm::IsaPred<Value>);
  int64_t dim = open - position.begin();
  if (open == position.end() || dim + 1 == type.getRank())
    return rewriter.notifyMatchFailure(op, "the row is constant");
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  auto index = cast<Value>(*open);
  *open = b.getIndexAttr(0);
  Value result = buildAt(position);
  for (int64_t row = 1; row < type.getDimSize(dim); ++row) {
    *open = b.getIndexAttr(row);
    Value isChosen =
        arith::CmpIOp::create(b, arith::CmpIPredicate::eq, index,
                              arith::ConstantIndexOp::create(b, row));
    result = arith::SelectOp::create(b, isChosen, buildAt(position), result);
  }
  rewriter.replaceOp(op, result);
  return success();
}

static LogicalResult expandRowExtract(vector::ExtractOp op,
                                      PatternRewriter &rewriter) {
  return selectRow(op, op.getSourceVectorType(), rewriter, [&](auto position) {
    return vector::ExtractOp::create(rewriter, op.getLoc(), op.getSource(),
                                     position);
  });
}

static LogicalResult expandRowInsert(vector::InsertOp op,
                                     PatternRewriter &rewriter) {
  return selectRow(op, op.getDestVectorType(), rewriter, [&](auto position) {
    return vector::InsertOp::create(rewriter, op.getLoc(), op.getValueToStore(),
                                    op.getDest(), position);
  });
}

/// Upstream's patterns take only operands of the result's element type.
static LogicalResult widenContraction(vector::ContractionOp op,
                                      PatternRewriter &rewriter) {
  Type wide = getElementTypeOrSelf(op.getAccType());
  // A mask holds one op alone.
  if (auto mask = dyn_cast<vector::MaskOp>(op->getParentOp()))
    rewriter.setInsertionPoint(mask);
  bool hasChanged = false;
  for (OpOperand *operand : {&op.getLhsMutable(), &op.getRhsMutable()}) {
    auto type = cast<VectorType>(operand->get().getType());
    Type narrow = type.getElementType();
    if (!narrow.isIntOrFloat() || !wide.isIntOrFloat() ||
        narrow.isFloat() != wide.isFloat() ||
        narrow.getIntOrFloatBitWidth() >= wide.getIntOrFloatBitWidth())
      continue;
    ImplicitLocOpBuilder b(op.getLoc(), rewriter);
    Value widened =
        wide.isFloat()
            ? Value(arith::ExtFOp::create(b, type.clone(wide), operand->get()))
            : Value(
                  arith::ExtSIOp::create(b, type.clone(wide), operand->get()));
    rewriter.modifyOpInPlace(op, [&] { operand->set(widened); });
    hasChanged = true;
  }
  return success(hasChanged);
}

static LogicalResult flattenScatter(vector::ScatterOp op,
                                    PatternRewriter &rewriter) {
  if (op.getVectorType().getRank() < 2)
    return rewriter.notifyMatchFailure(op, "it has one dim");
  rewriter.modifyOpInPlace(op, [&] {
    for (OpOperand *operand : {&op.getIndicesMutable(), &op.getMaskMutable(),
                               &op.getValueToStoreMutable()}) {
      auto type = cast<VectorType>(operand->get().getType());
      operand->set(vector::ShapeCastOp::create(
          rewriter, op.getLoc(),
          VectorType::get(type.getNumElements(), type.getElementType()),
          operand->get()));
    }
  });
  return success();
}

void mlir::kl::addVectorExpansions(RewritePatternSet &patterns) {
  using namespace vector;
  populateAffineToVectorConversionPatterns(patterns);
  patterns.add(expandRowLoads);
  patterns.add(expandRowStores);
  patterns.add(expandRowExtract);
  patterns.add(expandRowInsert);
  patterns.add(widenContraction, /*benefit=*/2);
  patterns.add(flattenScatter);
  populateVectorToVectorCanonicalizationPatterns(patterns);
  populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  populateVectorMultiReductionLoweringPatterns(
      patterns, VectorMultiReductionLowering::InnerParallel);
  populateVectorScanLoweringPatterns(patterns);
  populateVectorBitCastLoweringPatterns(patterns);
  populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorContractLoweringPatterns(patterns, VectorContractLowering::Dot);
  populateVectorMaskOpLoweringPatterns(patterns);
  populateVectorShapeCastLoweringPatterns(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorTransposeLoweringPatterns(patterns,
                                          VectorTransposeLowering::EltWise);
  populateVectorTransferPermutationMapLoweringPatterns(patterns);
  populateVectorTransferLoweringPatterns(patterns, /*maxTransferRank=*/1);
  populateVectorMaskMaterializationPatterns(patterns,
                                            /*force32BitVectorIndices=*/false);
  populateVectorInsertExtractStridedSliceTransforms(patterns);
  populateVectorStepLoweringPatterns(patterns);
  populateVectorRankReducingFMAPattern(patterns);
  populateVectorGatherLoweringPatterns(patterns);
  populateVectorFromElementsUnrollPatterns(patterns);
  populateVectorToElementsUnrollPatterns(patterns);
  populateVectorToSCFConversionPatterns(
      patterns, VectorTransferToSCFOptions().enableFullUnroll());
}
