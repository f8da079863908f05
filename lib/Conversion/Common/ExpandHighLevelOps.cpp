#include "LowerToLLVM.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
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

static void addVectorPatterns(RewritePatternSet &patterns) {
  using namespace vector;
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

/// Applies patterns to the ops that `select` picks, outermost first, and to
/// what they become. Most modules have none, and then build no patterns.
static void expand(Operation *module, function_ref<bool(Operation *)> select,
                   function_ref<void(RewritePatternSet &)> addPatterns,
                   bool fold) {
  SmallVector<SmallVector<Operation *>> opsByFunction;
  for (Operation *function : getOwnOps(module)) {
    SmallVector<Operation *> ops;
    function->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (op != function && select(op))
        ops.push_back(op);
    });
    if (!ops.empty())
      opsByFunction.push_back(llvm::to_vector(llvm::reverse(ops)));
  }
  if (opsByFunction.empty())
    return;
  RewritePatternSet patterns(module->getContext());
  addPatterns(patterns);
  FrozenRewritePatternSet frozen(std::move(patterns));
  // This driver leaves regions unsimplified, so it never merges the shuffles of
  // two branches.
  GreedyRewriteConfig config;
  config.setStrictness(GreedyRewriteStrictness::ExistingAndNewOps)
      .enableFolding(fold);
  for (ArrayRef<Operation *> ops : opsByFunction)
    // What stays unexpanded is reported once the conversion is over.
    (void)applyOpPatternsGreedily(ops, frozen, config);
}

static void addStructurePatterns(RewritePatternSet &patterns) {
  populateAffineToStdConversionPatterns(patterns);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  populateSCFToControlFlowConversionPatterns(patterns);
}

void mlir::kl::expandHighLevelOps(Operation *module) {
  expand(
      module,
      [](Operation *op) {
        return isInDialect(op, "vector") ||
               op->getName().getStringRef().starts_with("affine.vector_");
      },
      [](RewritePatternSet &patterns) {
        populateAffineToVectorConversionPatterns(patterns);
        addVectorPatterns(patterns);
      },
      /*fold=*/true);
  expand(
      module,
      llvm::IsaPred<memref::SubViewOp, memref::ExpandShapeOp,
                    memref::CollapseShapeOp, memref::CopyOp, memref::ReallocOp,
                    memref::AtomicRMWOp>,
      [](RewritePatternSet &patterns) {
        memref::populateExpandStridedMetadataPatterns(patterns);
        memref::populateExpandReallocPatterns(patterns);
        patterns.add(expandStridedCopy);
        patterns.add(expandAtomicMultiply);
      },
      /*fold=*/true);
  expand(
      module,
      [](Operation *op) {
        return isInDialect(op, "scf") || isInDialect(op, "affine");
      },
      addStructurePatterns, /*fold=*/false);
}
