// Masks, shuffles and votes.

#include "WarpBuilder.h"

#include "Uniformity.h"
#include "WordPacking.h"

using namespace mlir;
using namespace mlir::kl;

Lanes WarpBuilder::getLanes(Value mask, Value width) {
  unsigned waveSize = target.chip.waveSize;
  Lanes lanes = {.members = Int::constant(b, waveSize, -1),
                 .width =
                     width ? Int(b, width).min(waveSize) : Int::i32(b, 32)};
  if (mask) {
    Int given(b, mask);
    lanes.members = given.resize(waveSize);
    if (given.getBits() < waveSize)
      lanes.members = lanes.members | (lanes.members << 32);
  }
  return lanes;
}

Lanes WarpBuilder::getWholeWave() {
  return getLanes({}, Int::i32(b, target.chip.waveSize));
}

Int WarpBuilder::getPresentLanes() {
  // On NVIDIA, lanes that have diverged need not be active together again.
  return isReachedUniformly(b.getBlock()) ? getWholeWave().members
                                          : target.getActiveLanes(b);
}

Int WarpBuilder::getSegmentStart(Int width) {
  unsigned waveSize = target.chip.waveSize;
  if (width.getConstant() == waveSize)
    return Int::constant(b, waveSize, 0);
  return (target.getLane(b) & ~(width - 1)).resize(waveSize);
}

Int WarpBuilder::getSegmentMembers(const Lanes &lanes) {
  return lanes.members & (lowBits(lanes.width, target.chip.waveSize)
                          << getSegmentStart(lanes.width));
}

Int WarpBuilder::extractSegment(Int wave, Int width) {
  return (wave >> getSegmentStart(width)) & lowBits(width, wave.getBits());
}

std::pair<Value, Value> WarpBuilder::shuffle(const Shuffle &request,
                                             Value value) {
  Type lowered = converter.convertType(value.getType());
  SmallVector<Value> words =
      packWords(b, castValue(b, value, lowered), converter);
  Value inRange = target.shuffle(b, request, words);
  return {
      castValue(b, unpackWords(b, words, lowered, converter), value.getType()),
      inRange};
}

Value WarpBuilder::broadcast(Value value, Value lane) {
  Lanes lanes = {getPresentLanes(), Int::i32(b, target.chip.waveSize)};
  if (!lane) {
    Value active = target.ballot(b, Int::constant(b, 1, 1), lanes.members);
    lane = Int(b, LLVM::CountTrailingZerosOp::create(b, active.getType(),
                                                     active, true))
               .resize(32);
  }
  return shuffle({ShuffleMode::Idx, Int(b, lane), lanes}, value).first;
}

Value WarpBuilder::vote(VoteKind kind, Value predicate, const Lanes &lanes,
                        Type type) {
  // "All" means that no lane objects, whichever lanes take part.
  Int counted = kind == VoteKind::All ? ~Int(b, predicate) : Int(b, predicate);
  Int bits =
      extractSegment(target.ballot(b, counted, lanes.members), lanes.width);
  if (kind == VoteKind::Ballot)
    return bits.resize(type.getIntOrFloatBitWidth());
  return kind == VoteKind::All ? bits.equals(0) : bits.differsFrom(0);
}

Int WarpBuilder::getBlockThreads() {
  if (std::optional<Dims> block = getKnownBlock(b.getBlock()))
    return Int::i32(b, volume(*block));
  return readVolume<gpu::BlockDimOp>(b);
}

Int WarpBuilder::getWarpsInBlock() {
  return (getBlockThreads() + (target.chip.waveSize - 1)) /
         target.chip.waveSize;
}
