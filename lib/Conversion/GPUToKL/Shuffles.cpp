// Upstream's width means "the first N lanes", where ours means segments.

#include "Common/Int.h"
#include "Import.h"

using namespace mlir;
using namespace mlir::kl;

namespace {
struct Exchange {
  Value value;
  Value valid;
};
} // namespace

/// The lane's place among the 32 that a width up to 32 counts in, or among 64.
/// Both of upstream's back ends let each half of a 64-lane wave use width 32.
static Int getLaneInWarp(ImplicitLocOpBuilder &b, Int width) {
  Value lane = gpu::LaneIdOp::create(b, /*upper_bound=*/nullptr);
  return Int::fromIndex(b, lane, 32) &
         width.isAbove(32).select(width.like(63), width.like(31));
}

static ShuffleMode convertMode(gpu::ShuffleMode mode) {
  switch (mode) {
  case gpu::ShuffleMode::XOR:
    return ShuffleMode::Xor;
  case gpu::ShuffleMode::UP:
    return ShuffleMode::Up;
  case gpu::ShuffleMode::DOWN:
    return ShuffleMode::Down;
  case gpu::ShuffleMode::IDX:
    return ShuffleMode::Idx;
  }
  llvm_unreachable("unknown shuffle mode");
}

/// The first segment is upstream's "first N lanes". Each has its own mask, so
/// the others need not take part.
static Exchange shuffleInSegments(ImplicitLocOpBuilder &b, ShuffleMode mode,
                                  Value value, Int offset, Int width) {
  bool isNarrow = width.getConstant() < 32;
  Value mask;
  Int valid = offset.isBelow(width);
  if (isNarrow) {
    Int lane = getLaneInWarp(b, width);
    mask = lowBits(width, 32) << (lane & ~(width - 1));
    valid = valid & lane.isBelow(width);
  }
  Value explicitWidth = width.getConstant() == 32 ? Value() : Value(width);
  auto shuffle = ShuffleOp::create(b, mode, value, offset, mask, explicitWidth);
  return {shuffle.getResult(), valid & Int(b, shuffle.getInRange())};
}

/// For a width that is not a constant power of two. Lanes beyond it read
/// themselves and wait for no other.
static Exchange shuffleByIndex(ImplicitLocOpBuilder &b, ShuffleMode mode,
                               Value value, Int offset, Int width) {
  Int lane = getLaneInWarp(b, width);
  Int source = mode == ShuffleMode::Up     ? lane - offset
               : mode == ShuffleMode::Down ? lane + offset
               : mode == ShuffleMode::Xor  ? lane ^ offset
                                           : offset;
  Int takesPart = lane.isBelow(width);
  Int valid = takesPart & source.isBelow(width);
  Int isWide = width.isAbove(32);
  Int mask = takesPart.select(lowBits(width.min(64), 64),
                              Int::i64(b, 1) << lane.resize(64));
  mask = isWide.select(mask, mask | (mask << 32));
  auto shuffle =
      ShuffleOp::create(b, ShuffleMode::Idx, value, valid.select(source, lane),
                        mask, isWide.select(width.like(64), width.like(32)));
  return {shuffle.getResult(), valid};
}

static void replace(Operation *op, Exchange exchange) {
  op->replaceAllUsesWith(ValueRange{exchange.value, exchange.valid});
  op->erase();
}

void mlir::kl::importShuffle(gpu::ShuffleOp op) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Int width(b, op.getWidth());
  std::optional<uint64_t> known = width.getConstant();
  // An impossible width goes through as it is, for the checks to report.
  bool hasSegments =
      known && (llvm::isPowerOf2_64(*known) || *known == 0 || *known > 64);
  auto build = hasSegments ? shuffleInSegments : shuffleByIndex;
  replace(op, build(b, convertMode(op.getMode()), op.getValue(),
                    Int(b, op.getOffset()), width));
}

void mlir::kl::importRotate(gpu::RotateOp op) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Int width = Int::i32(b, op.getWidth());
  Int source = (getLaneInWarp(b, width) + op.getOffset()) & (width - 1);
  replace(op,
          shuffleInSegments(b, ShuffleMode::Idx, op.getValue(), source, width));
}
