#include "LowerToLLVM.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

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

static void addVectorPatterns(RewritePatternSet &patterns) {
  using namespace vector;
  populateAffineToVectorConversionPatterns(patterns);
  patterns.add(expandRowLoads);
  patterns.add(expandRowStores);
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

static bool isInDialect(Operation *op, StringRef dialect) {
  return op->getName().getDialectNamespace() == dialect;
}

static bool isVectorOp(Operation *op) {
  return isInDialect(op, "vector") ||
         op->getName().getStringRef().starts_with("affine.vector_");
}

static bool isViewOrCopy(Operation *op) {
  return isa<memref::SubViewOp, memref::ExpandShapeOp, memref::CollapseShapeOp,
             memref::ReshapeOp, memref::CopyOp, memref::ReallocOp,
             memref::AtomicRMWOp>(op);
}

static void addMemRefPatterns(RewritePatternSet &patterns) {
  memref::populateExpandOpsPatterns(patterns);
  memref::populateExpandStridedMetadataPatterns(patterns);
  memref::populateExpandReallocPatterns(patterns);
  patterns.add(expandStridedCopy);
  patterns.add(expandAtomicMultiply);
}

static bool isStructured(Operation *op) {
  return isInDialect(op, "scf") || isInDialect(op, "affine");
}

static void addStructurePatterns(RewritePatternSet &patterns) {
  populateAffineToStdConversionPatterns(patterns);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  populateSCFToControlFlowConversionPatterns(patterns);
}

/// Applies patterns to the ops that `select` picks, outermost first, and to
/// what they become. Most modules have none, and then build no patterns.
static void expand(Operation *module, function_ref<bool(Operation *)> select,
                   function_ref<void(RewritePatternSet &)> addPatterns,
                   bool fold) {
  std::optional<FrozenRewritePatternSet> frozen;
  // This driver leaves regions unsimplified, so it never merges the shuffles of
  // two branches.
  GreedyRewriteConfig config;
  config.setStrictness(GreedyRewriteStrictness::ExistingAndNewOps)
      .enableFolding(fold);
  for (Operation *function : getOwnOps(module)) {
    // The driver misses ops that a pattern builds inside a region it is making.
    constexpr int mostRounds = 8;
    bool changed = true;
    for (int round = 0; changed && round < mostRounds; ++round) {
      SmallVector<Operation *> ops;
      function->walk<WalkOrder::PreOrder>([&](Operation *op) {
        if (op != function && select(op))
          ops.push_back(op);
      });
      if (ops.empty())
        break;
      if (!frozen) {
        RewritePatternSet patterns(module->getContext());
        addPatterns(patterns);
        frozen = std::move(patterns);
      }
      std::ranges::reverse(ops);
      // What stays unexpanded is reported once the conversion is over.
      (void)applyOpPatternsGreedily(ops, *frozen, config, &changed);
    }
  }
}

/// A loop's body frees its variables each time round, which its lowering does
/// not. One place on the stack serves every round.
static void hoistVariable(memref::AllocaOp op) {
  auto function = op->getParentOfType<FunctionOpInterface>();
  if (!function || op->getNumOperands() != 0)
    return;
  for (Operation *inner = op;; inner = inner->getParentOp()) {
    Operation *parent = inner->getParentOp();
    if (!inner->getBlock()->isEntryBlock())
      return;
    if (parent->hasTrait<OpTrait::AutomaticAllocationScope>())
      break;
    if (isa<LoopLikeOpInterface>(parent))
      return;
  }
  if (op->getBlock() != &function.front())
    op->moveBefore(&function.front(), function.front().begin());
}

/// Saving the stack is needless once no variable is left, and fails on AMD.
static void dissolveEmptyScope(memref::AllocaScopeOp op) {
  WalkResult hasVariable = op.walk([](Operation *inner) {
    return WalkResult(failure(isa<memref::AllocaOp, LLVM::AllocaOp>(inner)));
  });
  if (hasVariable.wasInterrupted())
    return;
  IRRewriter rewriter(op);
  Operation *exit = op.getBodyRegion().front().getTerminator();
  rewriter.inlineBlockBefore(exit->getBlock(), op);
  rewriter.replaceOp(op, exit->getOperands());
  rewriter.eraseOp(exit);
}

void mlir::kl::expandHighLevelOps(Operation *module) {
  expand(module, isVectorOp, addVectorPatterns, /*fold=*/true);
  expand(module, isViewOrCopy, addMemRefPatterns, /*fold=*/true);
  expandComplexOps(module);
  expand(module, needsMathExpansion, addMathExpansions, /*fold=*/false);
  for (Operation *function : getOwnOps(module))
    function->walk([](Operation *op) {
      if (auto variable = dyn_cast<memref::AllocaOp>(op))
        hoistVariable(variable);
      else if (auto scope = dyn_cast<memref::AllocaScopeOp>(op))
        dissolveEmptyScope(scope);
    });
  expand(module, isStructured, addStructurePatterns, /*fold=*/false);
}
