// Emits the instructions of a shuffle on AMD.

#include "LaneMoves.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::kl;
using enum LaneMove::Kind;

/// `getShuffleSource` for every lane, when all operands are constants.
static LaneMap getLaneMap(ShuffleMode mode, unsigned operand, unsigned width,
                          unsigned waveSize) {
  unsigned last = width - 1;
  unsigned distance = operand & (last | 31);
  LaneMap sources;
  for (unsigned lane = 0; lane < waveSize; ++lane) {
    unsigned source = mode == ShuffleMode::Idx
                          ? (lane & ~last) | (operand & last)
                      : mode == ShuffleMode::Up   ? lane - distance
                      : mode == ShuffleMode::Down ? lane + distance
                                                  : lane ^ distance;
    bool inRange = mode == ShuffleMode::Up ? distance <= (lane & last)
                                           : source <= (lane | last);
    sources.push_back(inRange ? source : lane);
  }
  return sources;
}

static Int isAmong(ImplicitLocOpBuilder &b, uint64_t lanes, const Chip &chip) {
  return {b, callIntrinsic(b, "llvm.amdgcn.inverse.ballot", b.getI1Type(),
                           Value(Int::constant(b, chip.waveSize, lanes)))};
}

/// A swap trades the odd groups of one register for the even groups of another.
/// Given one word twice, it leaves each lane's partner in one of the two.
template <typename SwapOp>
static Value buildSwap(ImplicitLocOpBuilder &b, Value word, uint64_t evenGroups,
                       const Chip &chip) {
  Type pair = LLVM::LLVMStructType::getLiteral(
      b.getContext(), {word.getType(), word.getType()});
  Value both = SwapOp::create(b, pair, word, word, /*fi=*/false,
                              /*boundControl=*/false);
  Int forOdd(b, LLVM::ExtractValueOp::create(b, both, 0));
  Int forEven(b, LLVM::ExtractValueOp::create(b, both, 1));
  return isAmong(b, evenGroups, chip).select(forEven, forOdd);
}

/// `kept` is what lanes hold that the instruction does not write.
static Value buildMove(ImplicitLocOpBuilder &b, const LaneMove &move,
                       Value word, Value kept, const Chip &chip) {
  Type i32 = b.getI32Type();
  Value low = Int::i32(b, move.control);
  Value high = Int::i32(b, move.control >> 32);
  switch (move.kind) {
  case DPP: {
    auto [rows, banks] = getRowsAndBanks(move);
    // Enabling the rows that a short wave lacks lets LLVM fuse the move.
    if (chip.waveSize == 32 && rows == 0b11)
      rows = 0b1111;
    // So does a move that keeps nothing: only inactive sources then give 0.
    bool servesAll =
        move.served == llvm::maskTrailingOnes<uint64_t>(chip.waveSize);
    return ROCDL::DPPUpdateOp::create(b, i32, servesAll ? Int::i32(b, 0) : kept,
                                      word, move.control, rows, banks,
                                      /*boundCtrl=*/servesAll);
  }
  case Permlane16: {
    Value no = Int::constant(b, 1, 0);
    return callIntrinsic(b, "llvm.amdgcn.permlane16", i32,
                         {word, word, low, high, no, no});
  }
  case PermlaneX16:
    return ROCDL::PermlaneX16Op::create(b, i32, word, word, low, high,
                                        /*fi=*/false, /*boundControl=*/false);
  case Permlane64:
    return callIntrinsic(b, "llvm.amdgcn.permlane64", i32, word);
  case Permlane16Swap:
    return buildSwap<ROCDL::Permlane16SwapOp>(b, word, 0x0000FFFF0000FFFF,
                                              chip);
  case Permlane32Swap:
    return buildSwap<ROCDL::Permlane32SwapOp>(b, word, 0x00000000FFFFFFFF,
                                              chip);
  case ReadLane:
    return ROCDL::ReadlaneOp::create(b, i32, word, low);
  case Swizzle:
    return ROCDL::DsSwizzleOp::create(b, i32, word, low);
  }
  llvm_unreachable("unknown lane move");
}

static Value buildPlan(ImplicitLocOpBuilder &b, ArrayRef<LaneMove> plan,
                       Value word, const Chip &chip) {
  Int result(b, word);
  for (const LaneMove &move : plan) {
    Int moved(b, buildMove(b, move, word, result, chip));
    result = needsSelect(move, chip.waveSize)
                 ? isAmong(b, move.served, chip).select(moved, result)
                 : moved;
  }
  return result;
}

/// Broadcasts each active lane in turn. This reaches any lane without LDS.
static void buildLaneLoop(ImplicitLocOpBuilder &b, Int source,
                          MutableArrayRef<Value> words, const Chip &chip) {
  Type maskType = b.getIntegerType(chip.waveSize);
  SmallVector<Value> start = {
      ROCDL::BallotOp::create(b, maskType, Int::constant(b, 1, 1))};
  llvm::append_range(start, words);
  auto loop = scf::WhileOp::create(
      b, TypeRange(ValueRange(start)), start, /*beforeBuilder=*/nullptr,
      [](OpBuilder &after, Location loc, ValueRange values) {
        scf::YieldOp::create(after, loc, values);
      });
  OpBuilder::InsertionGuard restore(b);
  b.setInsertionPointToStart(loop.getBeforeBody());
  Int remaining(b, loop.getBeforeArguments().front());
  Int lane =
      Int(b, LLVM::CountTrailingZerosOp::create(b, maskType, remaining, true))
          .resize(32);
  remaining = remaining & (remaining - 1);
  SmallVector<Value> next = {remaining};
  for (auto [word, soFar] :
       llvm::zip_equal(words, loop.getBeforeArguments().drop_front())) {
    Int offered(b, ROCDL::ReadlaneOp::create(b, b.getI32Type(), word, lane));
    next.push_back(source.equals(lane).select(offered, Int(b, soFar)));
  }
  scf::ConditionOp::create(b, remaining.differsFrom(0), next);
  llvm::copy(loop.getResults().drop_front(), words.begin());
}

void mlir::kl::buildShuffle(ImplicitLocOpBuilder &b, const Chip &chip,
                            const Shuffle &request, Int source,
                            MutableArrayRef<Value> words) {
  std::optional<uint64_t> operand = request.operand.getConstant();
  std::optional<uint64_t> width = request.lanes.width.getConstant();
  if (operand && width && llvm::isPowerOf2_64(*width))
    if (auto plan = planMoves(
            getLaneMap(request.mode, *operand, *width, chip.waveSize), chip)) {
      for (Value &word : words)
        word = buildPlan(b, *plan, word, chip);
      return;
    }

  bool permuteReaches =
      width.value_or(chip.waveSize) <= 32 || chip.has(Feature::WideBpermute);
  if (request.isRare || (!permuteReaches && !chip.has(Feature::Permlane64)))
    return buildLaneLoop(b, source, words, chip);
  Type i32 = b.getI32Type();
  for (Value &word : words)
    word =
        permuteReaches
            ? ROCDL::DsBpermuteOp::create(b, i32, source << 2, word)
            : callIntrinsic(b, "llvm.amdgcn.wave.shuffle", i32, {word, source});
}
