#include "LowerToLLVM.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace mlir::kl;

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

/// What expansion leaves would be rounded to nearest without a word.
static LogicalResult refuseRoundingModes(Operation *function) {
  WalkResult result = function->walk([](arith::TruncFOp op) -> WalkResult {
    if (!op.getRoundingmode())
      return WalkResult::advance();
    return op.emitOpError() << "can round only to_nearest_even for "
                            << getElementTypeOrSelf(op.getType());
  });
  return failure(result.wasInterrupted());
}

LogicalResult mlir::kl::expandHighLevelOps(Operation *module) {
  expand(module, needsMathExpansion, addMathExpansions, /*fold=*/false);
  expand(module, isVectorOp, addVectorExpansions, /*fold=*/true);
  expand(module, isViewOrCopy, addMemRefExpansions, /*fold=*/true);
  if (expandComplexOps(module))
    expand(module, needsMathExpansion, addMathExpansions, /*fold=*/false);
  expand(module, needsFloatExpansion, addFloatExpansions, /*fold=*/false);
  for (Operation *function : getOwnOps(module)) {
    if (failed(refuseRoundingModes(function)))
      return failure();
    boundStackUse(function);
  }
  expand(module, isStructured, addStructurePatterns, /*fold=*/false);
  return success();
}
