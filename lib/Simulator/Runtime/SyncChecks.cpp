// A kernel's barriers, warp ops and waits.

#include "KernelChecker.h"
#include "Report.h"

using namespace klsim;

std::string klsim::describe(const Launch &launch, const ThreadState &thread) {
  auto read = [&](Register first) -> Dims {
    return {thread.registers[first], thread.registers[first + 1],
            thread.registers[first + 2]};
  };
  return describeThread(launch.kernel->name, read(BlockId), read(ThreadId));
}

void KernelChecker::noteFence(Thread &thread) {
  thread.releasedAt = thread.acquiredAt = ++*now;
}

void KernelChecker::noteWarpSync(Thread &thread, uint64_t lanes) {
  // Lanes resume one by one, and the first does this for all.
  auto &seen = thread.warp->seen;
  uint64_t self = uint64_t(1) << thread.lane();
  bool isFirst = !(thread.warp->synced & self);
  thread.warp->synced = (thread.warp->synced | (isFirst ? lanes : 0)) & ~self;
  if (!isFirst)
    return;
  seen.resize(launch.chip->waveSize);
  std::array<Time, 64> joined = {};
  ++*now;
  forEachLane(lanes, [&](unsigned lane) {
    for (size_t other = 0; other < seen.size(); ++other)
      joined[other] = std::max(joined[other], seen[lane][other]);
    joined[lane] = *now;
  });
  forEachLane(lanes, [&](unsigned lane) { seen[lane] = joined; });
}

void KernelChecker::checkArrival(const Thread &thread,
                                 const Barrier &barrier) const {
  if (barrier.count != 0 || barrier.site == thread.state.site)
    return;
  report(barrier.site, "not all threads reach this barrier",
         {describe(launch, barrier.first->state) + " waits here",
          concat(describe(launch, thread.state), " waits at ",
                 describe(thread.state.site))});
}

void KernelChecker::reportAbsence(const Barrier &barrier,
                                  const Thread *threads) const {
  while (!threads->hasExited)
    ++threads;
  report(barrier.site, "not all threads reach this barrier",
         {describe(launch, barrier.first->state) + " waits here",
          describe(launch, threads->state) + " has exited"});
}

void KernelChecker::checkExit(const Block &block) const {
  if (!block.visitor || block.visitedAt < block.cluster->barrier.openedAt)
    return;
  report(
      block.visitedFrom,
      "access to the shared memory of a block that may have exited",
      {concat(describeAccess(block.visitedFrom->flags), " by ",
              describe(launch, block.visitor->state)),
       concat("no cluster barrier keeps ",
              describe(launch, block.threads->state), " from exiting first")});
}

/// An exited lane is excused, unless it went past `op` to do other work.
static bool skipped(const Thread &absent, const Site &op) {
  const Site *last = absent.state.site;
  return !absent.hasExited ||
         (last && last->follows >= op.order && last->order > op.loopEnd);
}

void KernelChecker::checkLanes(const Thread &thread, const Meeting &arrived,
                               uint64_t members, unsigned source) const {
  auto fail = [&](const std::string &problem) {
    report(thread.state.site,
           "a warp op's mask disagrees with the lanes that arrive",
           {concat(describe(launch, thread.state), " has the mask 0x", std::hex,
                   members, ", and the lanes 0x", arrived.lanes, " arrive"),
            problem});
  };
  if (!((members >> arrived.self) & 1))
    fail(concat("the mask leaves out this lane, ", arrived.self));
  // One lane of each mask checks the rest.
  const WarpState &warp = *thread.warp;
  uint64_t present = members & arrived.lanes;
  unsigned first = std::countr_zero(present);
  forEachLane(first == arrived.self ? present : uint64_t(1) << first,
              [&](unsigned lane) {
                if (arrived.values[lane] != members)
                  fail(concat("lane ", lane, " has the mask 0x", std::hex,
                              arrived.values[lane]));
              });
  forEachLane(members & warp.lanes & ~arrived.lanes, [&](unsigned lane) {
    if (lane == source)
      fail(concat("it reads lane ", lane, ", which does not arrive"));
    if (skipped(warp.threads[lane], *thread.state.site))
      fail(concat("lane ", lane, " goes past the op"));
  });
}

void KernelChecker::reportStall() const {
  bool allResident = launch.cooperative || launch.grid == launch.cluster;
  report(poller->state.site, "deadlock",
         {describe(launch, poller->state) +
              " waits for memory that nothing changes",
          allResident ? "every other thread waits too, or has exited"
                      : "a block can wait for a later one only in a cluster "
                        "or a cooperative launch"});
}
