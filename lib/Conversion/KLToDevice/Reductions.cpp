// Reductions over a warp or a block. Every path joins neighbours, then pairs,
// then fours, so floats round alike on all targets.

#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "WarpBuilder.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::kl;

Value WarpBuilder::combine(const Combiner &combiner, Value left, Value right) {
  if (combiner.kind)
    return kl::combine(b, *combiner.kind, left, right);
  auto scope = scf::ExecuteRegionOp::create(b, left.getType());
  IRMapping arguments;
  arguments.map(combiner.region->getArguments(), ValueRange{left, right});
  combiner.region->cloneInto(&scope.getRegion(), arguments);
  for (Block &block : scope.getRegion())
    if (auto yield = dyn_cast<gpu::YieldOp>(block.back())) {
      OpBuilder beforeYield(yield);
      scf::YieldOp::create(beforeYield, yield.getLoc(), yield.getValues());
      yield.erase();
    }
  return scope.getResult(0);
}

Value WarpBuilder::reduceFullSegments(const Combiner &combiner, Value value,
                                      const Lanes &lanes, unsigned width,
                                      unsigned stride) {
  auto read = [&](ShuffleMode mode, unsigned operand, Value offered) {
    return shuffle({mode, Int::i32(b, operand), lanes}, offered).first;
  };
  // A 64-lane wave moves values cheaply within rows, and broadcasts cheaply.
  constexpr unsigned row = 16;
  bool joinsRows = target.chip.waveSize == 64 && stride == 1 && width > row;
  for (unsigned step = stride; step < (joinsRows ? row : width); step *= 2) {
    // Any lane of the other group will do, and AMD mirrors in one move.
    bool mirrors = target.chip.waveSize == 64 && stride == 1;
    value =
        combine(combiner, value,
                read(ShuffleMode::Xor, mirrors ? 2 * step - 1 : step, value));
  }
  if (!joinsRows)
    return value;
  auto joinTwoRows = [&](unsigned first) {
    Value low = read(ShuffleMode::Idx, first, value);
    return combine(combiner, low, read(ShuffleMode::Idx, first + row, value));
  };
  Value low = joinTwoRows(0);
  return width == 2 * row ? low : combine(combiner, low, joinTwoRows(2 * row));
}

/// At each step every lane of a group holds the group's total, so a lane reads
/// whichever lane of the neighbouring group is present.
Value WarpBuilder::reduceAnyLanes(const Combiner &combiner, Value value,
                                  const Lanes &lanes, Int present,
                                  unsigned stride, bool isRare) {
  unsigned waveSize = target.chip.waveSize;
  Int self = target.getLane(b);
  if (stride > 1) {
    uint64_t everyNth = APInt::getSplat(64, APInt(stride, 1)).getZExtValue();
    present = present & (present.like(everyNth)
                         << (self & (stride - 1)).resize(waveSize));
  }
  Int steps(b, LLVM::CountTrailingZerosOp::create(b, b.getI32Type(),
                                                  lanes.width, false));
  Int first = Int::i32(b, llvm::Log2_32(stride));
  auto loop = scf::ForOp::create(b, first, steps, Int::i32(b, 1), value);
  if (isRare) {
    auto unroll = LLVM::LoopUnrollAttr::get(b.getContext(),
                                            /*disable=*/b.getBoolAttr(true), {},
                                            {}, {}, {}, {}, {});
    loop->setAttr("loop_annotation",
                  LLVM::LoopAnnotationAttr::get(b.getContext(), {}, {}, {},
                                                unroll, {}, {}, {}, {}, {}, {},
                                                {}, {}, {}, {}, {}));
  }
  OpBuilder::InsertionGuard restore(b);
  b.setInsertionPointToStart(loop.getBody());
  Value total = loop.getRegionIterArg(0);
  Int size = self.like(1) << Int(b, loop.getInductionVar());
  Int start = (self ^ size) & ~(size - 1);
  Int group = (present >> start.resize(waveSize)) & lowBits(size, waveSize);
  Int isPresent = group.differsFrom(0);
  Int lowest(b, LLVM::CountTrailingZerosOp::create(
                    b, b.getIntegerType(waveSize), group, false));
  Shuffle request = {.mode = ShuffleMode::Idx,
                     .operand =
                         isPresent.select(start + lowest.resize(32), self),
                     .lanes = {lanes.members, self.like(waveSize)},
                     .isRare = isRare};
  Value joined = combine(combiner, total, shuffle(request, total).first);
  Value next = arith::SelectOp::create(b, isPresent, joined, total);
  scf::YieldOp::create(b, next);
  return loop.getResult(0);
}

Value WarpBuilder::reduce(const Combiner &combiner, Value value,
                          const Lanes &lanes, unsigned stride) {
  std::optional<uint64_t> width = lanes.width.getConstant();
  if (width == stride)
    return value;
  // The instruction takes segments one by one, which small ones do not repay.
  if (combiner.kind && stride == 1 && width.value_or(32) >= 8)
    if (Value total = target.reduceNatively(
            b, *combiner.kind, value, [&] { return getSegmentMembers(lanes); }))
      return total;

  if (lanes.areAllPresent && width)
    return reduceFullSegments(combiner, value, lanes, *width, stride);
  Int present = target.ballot(b, Int::constant(b, 1, 1), lanes.members);
  std::optional<uint64_t> mask = lanes.members.getConstant();
  bool namesAll =
      mask == llvm::maskTrailingOnes<uint64_t>(target.chip.waveSize);
  auto anyLanes = [&] {
    return reduceAnyLanes(combiner, value, lanes, present, stride, namesAll);
  };
  if (!width || (mask && !namesAll))
    return anyLanes();
  // Lanes that wait for each other must agree on the path, and those are 32.
  Int unit = Int::i32(b, std::max<uint64_t>(*width, 32));
  Int isFull =
      extractSegment(present, unit).equals(lowBits(unit, present.getBits()));
  return isFull.branch(
      value.getType(),
      [&] {
        Lanes all = {present.like(-1), lanes.width};
        return reduceFullSegments(combiner, value, all, *width, stride);
      },
      anyLanes);
}

static Combiner getCombiner(gpu::AllReduceOperation kind) {
  return {.kind = symbolizeReduceKind(gpu::stringifyEnum(kind))};
}

Value WarpBuilder::reduce(gpu::SubgroupReduceOp op) {
  Lanes lanes = getWholeWave();
  if (std::optional<uint32_t> size = op.getClusterSize())
    lanes.width = Int::i32(b, uint64_t(*size) * op.getClusterStride());
  if (!op.getUniform())
    lanes.members = getPresentLanes();
  return reduce(getCombiner(op.getOp()), op.getValue(), lanes,
                op.getClusterStride());
}

Value WarpBuilder::reduce(gpu::AllReduceOp op) {
  Combiner combiner = {.region = &op.getBody()};
  if (std::optional<gpu::AllReduceOperation> kind = op.getOp())
    combiner = getCombiner(*kind);
  unsigned waveSize = target.chip.waveSize;
  Int threads = getBlockThreads();
  Int warps = getWarpsInBlock();
  Lanes wave = getWholeWave();
  wave.areAllPresent = (threads & (waveSize - 1)).getConstant() == 0;
  Value ofWarp = reduce(combiner, op.getValue(), wave);
  Value scratch = memref::AllocaOp::create(
      b, MemRefType::get(
             allReduceScratchSlots, op.getType(), AffineMap(),
             b.getAttr<gpu::AddressSpaceAttr>(gpu::AddressSpace::Workgroup)));
  Int thread = getThreadInBlock(b);
  (thread & (waveSize - 1)).equals(0).guard([&] {
    memref::StoreOp::create(b, ofWarp, scratch, (thread / waveSize).toIndex());
  });
  gpu::BarrierOp::create(b);

  // The result has a slot of its own, so the next use needs no third barrier.
  Value resultSlot = thread.like(allReduceScratchSlots - 1).toIndex();
  thread.isBelow(warps).guard([&] {
    Value partial = memref::LoadOp::create(b, scratch, thread.toIndex());
    Lanes first = {lowBits(warps, waveSize),
                   thread.like(target.chip.maxBlockThreads / waveSize)};
    if (std::optional<uint64_t> count = warps.getConstant())
      first = {first.members, warps.like(llvm::PowerOf2Ceil(*count)),
               llvm::isPowerOf2_64(*count)};
    Value total = reduce(combiner, partial, first);
    thread.equals(0).guard(
        [&] { memref::StoreOp::create(b, total, scratch, resultSlot); });
  });
  gpu::BarrierOp::create(b);
  return memref::LoadOp::create(b, scratch, resultSlot);
}
