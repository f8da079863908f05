// Runs a region on one lane, with its values passed through shared memory.

#include "Common/ThreadIndices.h"
#include "Import.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/Transforms/VectorDistribution.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace mlir::kl;

static void synchronize(Location loc, OpBuilder &builder,
                        gpu::WarpExecuteOnLane0Op op) {
  ImplicitLocOpBuilder b(loc, builder);
  SyncWarpOp::create(b, /*mask=*/Value(), Int::i32(b, op.getWarpSize()));
}

/// This warp's part of a buffer with room for a `type` from every warp.
static Value allocate(Location loc, OpBuilder &builder,
                      gpu::WarpExecuteOnLane0Op op, Type type) {
  ImplicitLocOpBuilder b(loc, builder);
  constexpr Dims largestBlock = {maxThreadsInBlock, 1, 1};
  int64_t warps = llvm::divideCeilSigned(
      volume(getKnownBlock(op->getBlock()).value_or(largestBlock)),
      static_cast<int64_t>(op.getWarpSize()));
  Int thread = getThreadInBlock(b);

  auto vector = dyn_cast<VectorType>(type);
  SmallVector<int64_t> shape(vector && vector.getRank() != 0
                                 ? vector.getShape()
                                 : ArrayRef<int64_t>(1));
  int64_t elements = ShapedType::getNumElements(shape);
  Type element = getElementTypeOrSelf(type);
  Attribute space =
      b.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup);
  Value all = memref::AllocaOp::create(
      b, MemRefType::get(warps * elements, element, AffineMap(), space));
  SmallVector<int64_t> strides = computeStrides(shape);
  auto layout = b.getAttr<StridedLayoutAttr>(ShapedType::kDynamic, strides);
  return memref::ReinterpretCastOp::create(
      b, MemRefType::get(shape, element, layout, space), all,
      (thread / op.getWarpSize() * elements).toIndex(),
      getAsIndexOpFoldResult(b.getContext(), shape),
      getAsIndexOpFoldResult(b.getContext(), strides));
}

LogicalResult mlir::kl::importLaneZeroRegion(gpu::WarpExecuteOnLane0Op op) {
  if (!llvm::isPowerOf2_64(op.getWarpSize()) || op.getWarpSize() > 64)
    return op.emitOpError("needs a warp size that is a power of two up to 64");
  // In a loop, lanes may still be reading the last round's results.
  OpBuilder b(op);
  synchronize(op.getLoc(), b, op);
  RewritePatternSet patterns(op.getContext());
  vector::WarpExecuteOnLane0LoweringOptions options = {allocate, synchronize};
  vector::populateWarpExecuteOnLane0OpToScfForPattern(patterns, options);
  GreedyRewriteConfig config;
  config.setStrictness(GreedyRewriteStrictness::ExistingOps);
  return applyOpPatternsGreedily({op}, std::move(patterns), config);
}
