// NVIDIA's warp and barrier instructions, as the PTX ISA defines them.

#include "Emulations.h"

#include <cmath>
#include <string>
#include <utility>

using namespace mlir::kl;
using namespace klsim;

namespace {
/// Lanes meet only in the same instruction with the same qualifiers.
enum Instruction : uint8_t {
  ShflIdx,
  ShflUp,
  ShflDown,
  ShflBfly,
  Ballot,
  VoteAny,
  VoteAll,
  VoteUniform,
  Match,
  BarWarp,
  BarCounted,
  /// The first of its kinds.
  Redux,
};
} // namespace

template <Instruction Mode>
static Word shfl(Word members, Word a, Word b, Word c) {
  Meeting meeting = meet(members, Mode, a);
  int lane = static_cast<int>(meeting.self);
  int operand = static_cast<int>(b & 31);
  int clamp = static_cast<int>(c & 31);
  int segmentMask = static_cast<int>((c >> 8) & 31);
  int minLane = lane & segmentMask;
  int maxLane = minLane | (clamp & ~segmentMask);
  int source = Mode == ShflUp     ? lane - operand
               : Mode == ShflDown ? lane + operand
               : Mode == ShflBfly ? lane ^ operand
                                  : minLane | (operand & ~segmentMask);
  bool inRange = Mode == ShflUp ? source >= maxLane : source <= maxLane;
  return makePair(meeting.read(inRange ? source : lane), inRange);
}

static Word getLanesWith(const Meeting &meeting, Word value) {
  Word lanes = 0;
  for (unsigned lane = 0; lane < 32; ++lane)
    lanes |= Word(meeting.has(lane) && meeting.values[lane] == value) << lane;
  return lanes;
}

template <Instruction Mode>
static Word ballot(Word members, Word predicate) {
  return getLanesWith(meet(members, Mode, predicate), 1);
}

static Word voteUniform(Word members, Word predicate) {
  Meeting meeting = meet(members, VoteUniform, predicate);
  return getLanesWith(meeting, predicate) == meeting.lanes;
}

static Word matchAny(Word members, Word value) {
  return getLanesWith(meet(members, Match, value), value);
}

template <unsigned Kind, typename Number, auto Combine>
static Word redux(Word value, Word members) {
  Meeting meeting = meet(members, Redux + Kind, value);
  auto read = [&](Word lanes) {
    return std::bit_cast<Number>(
        static_cast<uint32_t>(meeting.values[std::countr_zero(lanes)]));
  };
  Number total = read(meeting.lanes);
  for (Word rest = meeting.lanes & (meeting.lanes - 1); rest; rest &= rest - 1)
    total = Combine(total, read(rest));
  constexpr uint32_t canonicalNaN = 0x7FFFFFFF;
  return std::isnan(total) ? canonicalNaN : std::bit_cast<uint32_t>(total);
}

/// -0 is below +0, and a NaN loses unless the instruction has `.NaN`.
template <bool IsMin, bool KeepsNaN>
static float pickFloat(float left, float right) {
  if (std::isnan(left) || std::isnan(right))
    return KeepsNaN ? NAN : std::fmin(left, right);
  bool isLess = left == right ? std::signbit(left) : left < right;
  return isLess == IsMin ? left : right;
}

static Tally barrier(Word id, Word vote = 0) {
  arriveAtBlockBarrier(id, vote != 0);
  return waitAtBlockBarrier();
}

static Word syncAll(Word id) { return barrier(id).arrived; }

/// A warp arrives as one, and counts in full however few lanes it has left.
static Word arriveCount(Word id, Word count) {
  if (count == 0 || count % 32 != 0)
    fault(Status::LaunchFailure,
          "a barrier's count is not a positive multiple of 32");
  Meeting warp = meet(UINT32_MAX, BarCounted, 0);
  bool isFirst = std::cmp_equal(warp.self, std::countr_zero(warp.lanes));
  arriveAtCountedBarrier(id, count,
                         isFirst ? 33 - std::popcount(warp.lanes) : 1);
  return 0;
}

static Word syncCount(Word id, Word count) {
  arriveCount(id, count);
  return waitAtBlockBarrier().arrived;
}

static Word clusterArrive() {
  arriveAtClusterBarrier();
  return 0;
}

static Word clusterWait() {
  waitAtClusterBarrier();
  return 0;
}

static Word mapa(Word address, Word rank) {
  return std::bit_cast<Word>(mapSharedAddress(toPointer<char>(address), rank));
}

static Word fence() {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  noteFence();
  return 0;
}

static Word assertFail(Word message, Word file, Word line, Word, Word) {
  // Static, since `fault` abandons this frame without destroying it.
  static thread_local std::string text;
  text = std::string("assertion failed at ") + toPointer<char>(file) + ":" +
         std::to_string(line) + ": " + toPointer<char>(message);
  fault(Status::Assert, text);
}

static Word getLaneBit() { return Word(1) << currentThread().registers[Lane]; }

std::span<const Emulation> klsim::getPTXEmulations() {
  using enum Needs;
  constexpr auto add = [](auto left, auto right) { return left + right; };
  constexpr auto min = [](auto left, auto right) {
    return std::min(left, right);
  };
  constexpr auto max = [](auto left, auto right) {
    return std::max(left, right);
  };
  constexpr auto both = [](auto left, auto right) { return left & right; };
  constexpr auto either = [](auto left, auto right) { return left | right; };
  constexpr auto differ = [](auto left, auto right) { return left ^ right; };
  // clang-format off
  static const Emulation all[] = {
    emulate("llvm.nvvm.shfl.sync.idx", Fibers, shfl<ShflIdx>),
    emulate("llvm.nvvm.shfl.sync.up", Fibers, shfl<ShflUp>),
    emulate("llvm.nvvm.shfl.sync.down", Fibers, shfl<ShflDown>),
    emulate("llvm.nvvm.shfl.sync.bfly", Fibers, shfl<ShflBfly>),
    emulate("llvm.nvvm.vote.ballot.sync", Fibers, ballot<Ballot>),
    emulate("llvm.nvvm.vote.any.sync", Fibers, +[](Word members, Word p) -> Word { return ballot<VoteAny>(members, p) != 0; }),
    emulate("llvm.nvvm.vote.all.sync", Fibers, +[](Word members, Word p) -> Word { return ballot<VoteAll>(members, !p) == 0; }),
    emulate("llvm.nvvm.vote.uni.sync", Fibers, voteUniform),
    emulate("llvm.nvvm.match.any.sync", Fibers, matchAny),
    emulate("llvm.nvvm.activemask", Convergence, +[] { return converge(0).lanes; }),
    emulate("llvm.nvvm.bar.warp.sync", Fibers, +[](Word members) { return noteWarpSync(meet(members, BarWarp, 0).lanes); }),
    emulate("llvm.nvvm.redux.sync.add", Fibers, redux<0, uint32_t, add>),
    emulate("llvm.nvvm.redux.sync.min", Fibers, redux<1, int32_t, min>),
    emulate("llvm.nvvm.redux.sync.max", Fibers, redux<2, int32_t, max>),
    emulate("llvm.nvvm.redux.sync.umin", Fibers, redux<3, uint32_t, min>),
    emulate("llvm.nvvm.redux.sync.umax", Fibers, redux<4, uint32_t, max>),
    emulate("llvm.nvvm.redux.sync.and", Fibers, redux<5, uint32_t, both>),
    emulate("llvm.nvvm.redux.sync.or", Fibers, redux<6, uint32_t, either>),
    emulate("llvm.nvvm.redux.sync.xor", Fibers, redux<7, uint32_t, differ>),
    emulate("llvm.nvvm.redux.sync.fmin", Fibers, redux<8, float, pickFloat<true, false>>),
    emulate("llvm.nvvm.redux.sync.fmax", Fibers, redux<9, float, pickFloat<false, false>>),
    emulate("llvm.nvvm.redux.sync.fmin.NaN", Fibers, redux<10, float, pickFloat<true, true>>),
    emulate("llvm.nvvm.redux.sync.fmax.NaN", Fibers, redux<11, float, pickFloat<false, true>>),
    emulate("llvm.nvvm.barrier.cta.sync.all", Fibers, syncAll),
    emulate("llvm.nvvm.barrier.cta.sync.count", Fibers, syncCount),
    emulate("llvm.nvvm.barrier.cta.arrive.count", Fibers, arriveCount),
    emulate("llvm.nvvm.barrier.cta.red.popc.all", Fibers, +[](Word id, Word p) -> Word { return barrier(id, p).votes; }),
    emulate("llvm.nvvm.barrier.cta.red.or.all", Fibers, +[](Word id, Word p) -> Word { return barrier(id, p).votes != 0; }),
    emulate("llvm.nvvm.barrier.cta.red.and.all", Fibers, +[](Word id, Word p) -> Word { return barrier(id, !p).votes == 0; }),
    emulate("llvm.nvvm.barrier.cluster.arrive", Fibers, clusterArrive),
    emulate("llvm.nvvm.barrier.cluster.arrive.relaxed", Fibers, clusterArrive),
    emulate("llvm.nvvm.barrier.cluster.wait", Fibers, clusterWait),
    // Work on a stream never overlaps here, so there is nothing to wait for.
    emulate("llvm.nvvm.griddepcontrol.wait", Nothing, +[] { return Word(); }),
    emulate("llvm.nvvm.griddepcontrol.launch.dependents", Nothing, +[] { return Word(); }),
    emulate("llvm.nvvm.mapa", Fibers, mapa),
    emulate("llvm.nvvm.mapa.shared.cluster", Fibers, mapa),
    emulate("llvm.nvvm.membar.cta", Nothing, fence),
    emulate("llvm.nvvm.membar.gl", Nothing, fence),
    emulate("llvm.nvvm.membar.sys", Nothing, fence),
    emulate("llvm.nvvm.fence.sc.cluster", Nothing, fence),
    emulate("llvm.nvvm.read.ptx.sreg.lanemask.eq", Fibers, getLaneBit),
    emulate("llvm.nvvm.read.ptx.sreg.lanemask.lt", Fibers, +[] { return getLaneBit() - 1; }),
    emulate("llvm.nvvm.read.ptx.sreg.lanemask.le", Fibers, +[] { return (2 * getLaneBit()) - 1; }),
    emulate("llvm.nvvm.read.ptx.sreg.lanemask.ge", Fibers, +[] { return ~(getLaneBit() - 1); }),
    emulate("llvm.nvvm.read.ptx.sreg.lanemask.gt", Fibers, +[] { return ~((2 * getLaneBit()) - 1); }),
    emulate("__assertfail", Nothing, assertFail),
  };
  // clang-format on
  return all;
}
