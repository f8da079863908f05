// A warp runs in rounds: every ready lane runs until it waits, and only then
// are waiting lanes released. So each has read one meeting before the next.

#include "Scheduler.h"

#include "KernelChecker.h"
#include "Registers.h"
#include "Report.h"
#include "StackNotice.h"

#include <boost/context/detail/fcontext.hpp>

#include <cstring>
#include <random>

using namespace klsim;
using mlir::kl::volume;
// Boost's owning fiber type unwinds a fiber that is abandoned, as they are
// after a fault, and kernels cannot be unwound.
namespace context = boost::context::detail;

namespace {
class Scheduler {
public:
  Status run(const Launch &toRun, int64_t first, int64_t count);

  /// Puts the running thread in `set` of its warp until it is resumed.
  void suspend(uint64_t WarpState::*set) {
    running->warp->*set |= uint64_t(1) << running->lane();
    leave();
  }
  void leave() { home = context::jump_fcontext(home, nullptr).fctx; }

  Barrier::Ticket arrive(Barrier &barrier, bool vote);
  bool openIfComplete(Barrier &barrier, size_t live, size_t all,
                      const Thread *members);

  const Launch *launch = nullptr;
  Thread *running = nullptr;
  size_t sharedStride = 0;
  Status outcome = Status::Success;
  Barrier gridBarrier;
  Pages stacks;

private:
  bool createThreads(const LaunchRegisters &registers, int64_t first,
                     int64_t count);
  void createBlock(Block &block, ThreadState state, WarpState *&nextWarp,
                   char *&stack);
  bool runWarp(WarpState &warp);
  bool openBarriers();
  void offerCore();
  Status reportDeadlock();
  static void threadMain(context::transfer_t start);

  context::fcontext_t home = nullptr;
  std::vector<Thread> threads;
  std::vector<WarpState> warps;
  std::vector<Block> blocks;
  std::vector<Cluster> clusters;
  size_t threadsPerBlock = 0;
  size_t stackBytes = 0;
  /// For a kernel of plain loops: the blocks that its one fiber runs in turn.
  int64_t blocksInTurn = 1;
  Pages sharedMemory;
  Time now = 0;
  std::minstd_rand random;
  uint64_t yields = 0;
};
} // namespace

/// A plain pointer, which unlike the object costs no check on each use.
static thread_local Scheduler *active = nullptr;

void Scheduler::threadMain(context::transfer_t start) {
  Scheduler &scheduler = *active;
  scheduler.home = start.fctx;
  Thread &self = *scheduler.running;
  const Launch &launch = *scheduler.launch;
  for (int64_t left = scheduler.blocksInTurn;;
       LaunchRegisters::advanceBlock(self.state)) {
    launch.kernel->run(&self.state, launch.parameters.data());
    if (--left == 0)
      break;
  }
  self.hasExited = true;
  --self.block->cluster->liveThreads;
  if (--self.block->liveThreads == 0 && launch.checker)
    launch.checker->checkExit(*self.block);
  scheduler.leave();
}

void Scheduler::createBlock(Block &block, ThreadState state,
                            WarpState *&nextWarp, char *&stack) {
  uint32_t firstNumber =
      LaunchRegisters::getBlockNumber(state) * threadsPerBlock;
  WarpState *warp = nullptr;
  for (size_t index = 0; index < threadsPerBlock; ++index) {
    Thread &thread = block.threads[index];
    if (state.registers[Lane] == 0) {
      warp = nextWarp++;
      warp->threads = &thread;
      warp->ready = warp->meeting = warp->converging = warp->atBarrier =
          warp->synced = 0;
      warp->seen.clear();
    }
    stack += stackBytes;
    thread = {.state = state,
              .fiber = context::make_fcontext(stack, stackBytes, threadMain),
              .warp = warp,
              .block = &block,
              .numberInGrid = static_cast<uint32_t>(firstNumber + index)};
    warp->lanes = warp->ready |= uint64_t(1) << thread.lane();
    LaunchRegisters::advanceThread(state);
  }
}

bool Scheduler::createThreads(const LaunchRegisters &registers, int64_t first,
                              int64_t count) {
  const KernelInfo &kernel = *launch->kernel;
  unsigned waveSize = launch->chip->waveSize;
  size_t perCluster = volume(launch->cluster);
  blocksInTurn = launch->runsInTurn() ? std::exchange(count, 1) : 1;
  threadsPerBlock = kernel.needsFibers ? volume(launch->block) : 1;
  clusters.assign(count, {});
  blocks.assign(count * perCluster, {});
  threads.resize(blocks.size() * threadsPerBlock);
  warps.resize(blocks.size() * ((threadsPerBlock + waveSize - 1) / waveSize));

  // The odd lines keep the tops of the stacks out of each other's cache sets.
  stackBytes = (((256 << 10) + (2 * kernel.localBytes)) | 4095) + 1 + 320;
  size_t sharedBytes = kernel.dynamicSharedOffset + launch->dynamicSharedBytes;
  sharedStride = (sharedBytes | 1023) + 1;
  char *oldStacks = stacks.get();
  char *stack = stacks.reserve(stackBytes * threads.size());
  char *shared = sharedMemory.reserve(sharedStride * blocks.size());
  if (!stack || !shared)
    return false;
  if (stack != oldStacks)
    stacks.avoidHugePages();

  WarpState *nextWarp = warps.data();
  for (size_t index = 0; index < blocks.size(); ++index) {
    Block &block = blocks[index];
    block.liveThreads = threadsPerBlock;
    block.threads = &threads[index * threadsPerBlock];
    block.cluster = &clusters[index / perCluster];
    block.cluster->liveThreads += threadsPerBlock;
    block.cluster->blocks = &blocks[index / perCluster * perCluster];
    ThreadState state = registers.getFirstThread(
        first + static_cast<int64_t>(index / perCluster),
        static_cast<int64_t>(index % perCluster));
    state.shared = shared + (index * sharedStride);
    // Zeros would hide a kernel that forgets to initialise it.
    std::memset(state.shared, 0xFF, sharedBytes);
    createBlock(block, state, nextWarp, stack);
  }
  if (launch->checker)
    launch->checker->start(blocks, shared, sharedStride, stacks, now);
  return true;
}

static void release(WarpState &warp, uint64_t lanes) {
  forEachLane(lanes, [&](unsigned lane) {
    warp.delivered[lane] = warp.offered[lane];
    warp.threads[lane].members = lanes;
  });
  warp.meeting &= ~lanes;
  warp.converging &= ~lanes;
  warp.ready |= lanes;
}

static void releaseMeetings(WarpState &warp) {
  for (uint64_t rest = warp.meeting; rest != 0;) {
    const Thread &first = warp.threads[std::countr_zero(rest)];
    uint64_t present = 0;
    forEachLane(rest & first.members, [&](unsigned lane) {
      const Thread &other = warp.threads[lane];
      if (other.members == first.members && other.operation == first.operation)
        present |= uint64_t(1) << lane;
    });
    rest &= ~present;
    if (present == (first.members & warp.waiting()))
      release(warp, present);
  }
}

/// Sites are numbered in the order that hardware runs divergent code, so the
/// lanes at the lowest are those that the others wait for.
static void releaseEarliestSite(WarpState &warp) {
  uint32_t earliest = UINT32_MAX;
  uint64_t lanes = 0;
  forEachLane(warp.converging, [&](unsigned lane) {
    uint32_t order = warp.threads[lane].state.site->order;
    if (order < earliest) {
      earliest = order;
      lanes = 0;
    }
    lanes |= uint64_t(order == earliest) << lane;
  });
  release(warp, lanes);
}

/// Runs until a lane yields or all wait for other warps. False if none ran.
bool Scheduler::runWarp(WarpState &warp) {
  forEachLane(warp.atBarrier, [&](unsigned lane) {
    if (warp.threads[lane].awaited->isPending())
      return;
    warp.atBarrier &= ~(uint64_t(1) << lane);
    warp.ready |= uint64_t(1) << lane;
  });
  bool ran = warp.ready != 0;
  for (bool yielded = false; warp.ready != 0 && !yielded;) {
    int firstLane =
        launch->seed ? static_cast<int>(random() % launch->chip->waveSize) : 0;
    for (uint64_t lanes = std::rotr(std::exchange(warp.ready, 0), firstLane);
         lanes != 0; lanes &= lanes - 1) {
      running = &warp.threads[(std::countr_zero(lanes) + firstLane) % 64];
      StackNotice notice(
          stacks.get() + ((running - threads.data()) * stackBytes), stackBytes);
      running->fiber = context::jump_fcontext(running->fiber, nullptr).fctx;
      if (outcome != Status::Success)
        return true;
    }
    yielded = warp.ready != 0;
    yields += std::popcount(warp.ready);
    releaseMeetings(warp);
    if (warp.ready == 0)
      releaseEarliestSite(warp);
  }
  return ran;
}

Barrier::Ticket Scheduler::arrive(Barrier &barrier, bool vote) {
  if (barrier.pending.arrived++ == 0) {
    barrier.first = running;
    barrier.site = running->state.site;
  }
  barrier.pending.votes += vote;
  return {&barrier, barrier.round};
}

bool Scheduler::openIfComplete(Barrier &barrier, size_t live, size_t all,
                               const Thread *members) {
  unsigned arrived = barrier.pending.arrived;
  if (arrived == 0 || arrived < (barrier.count ? barrier.count : live))
    return false;
  if (launch->checker && barrier.count == 0 && arrived < all)
    launch->checker->reportAbsence(barrier, members);
  barrier.result = std::exchange(barrier.pending, {});
  barrier.openedAt = ++now;
  ++barrier.round;
  return true;
}

bool Scheduler::openBarriers() {
  bool opened = false;
  size_t live = 0;
  for (Block &block : blocks)
    for (Barrier &barrier : block.barriers)
      opened |= openIfComplete(barrier, block.liveThreads, threadsPerBlock,
                               block.threads);
  size_t perCluster = threads.size() / clusters.size();
  for (Cluster &cluster : clusters) {
    const Thread *members = cluster.blocks->threads;
    // A thread may arrive and exit without waiting, and must not count twice.
    size_t expected = cluster.liveThreads;
    for (size_t index = 0;
         cluster.barrier.pending.arrived != 0 && index < perCluster; ++index)
      expected +=
          members[index].hasExited && members[index].clusterTicket.isPending();
    opened |= openIfComplete(cluster.barrier, expected, perCluster, members);
    live += cluster.liveThreads;
  }
  return openIfComplete(gridBarrier, live, threads.size(), threads.data()) ||
         opened;
}

/// What the threads poll for may have to come from another stream.
void Scheduler::offerCore() {
  constexpr uint64_t yieldsBetweenOffers = 1 << 16;
  if (yields < yieldsBetweenOffers)
    return;
  yields = 0;
  KernelChecker *checker = launch->checker;
  if (checker && !checker->isIdle())
    return;
  bool mayChange = Timeline::get().runOtherWork();
  if (checker && mayChange)
    checker->resetStall();
  if (checker && checker->isStalled())
    checker->reportStall();
}

Status Scheduler::reportDeadlock() {
  const Thread *first = nullptr;
  const Thread *elsewhere = nullptr;
  for (const Thread &thread : threads) {
    if (!thread.hasExited && !first)
      first = &thread;
    if (!thread.hasExited && !elsewhere &&
        thread.state.site != first->state.site)
      elsewhere = &thread;
  }
  if (!first)
    return Status::Success;
  std::string other =
      elsewhere ? concat(describe(*launch, elsewhere->state), " waits at ",
                         describe(elsewhere->state.site))
                : "the threads that it waits for never come";
  (launch->checker ? report : print)(
      first->state.site, "deadlock",
      {describe(*launch, first->state) + " waits here", other});
  return Status::LaunchFailure;
}

Status Scheduler::run(const Launch &toRun, int64_t first, int64_t count) {
  launch = &toRun;
  outcome = Status::Success;
  gridBarrier = {};
  yields = 0;
  random.seed(toRun.seed + first);
  LaunchRegisters registers(toRun);
  if (!createThreads(registers, first, count))
    return Status::LaunchOutOfResources;
  for (bool ran = true; ran;) {
    ran = false;
    size_t firstWarp = toRun.seed ? random() : 0;
    for (size_t step = 0; step < warps.size(); ++step) {
      ran |= runWarp(warps[(firstWarp + step) % warps.size()]);
      if (outcome != Status::Success)
        return outcome;
    }
    ran |= openBarriers();
    offerCore();
  }
  return reportDeadlock();
}

Status klsim::runClusters(const Launch &launch, int64_t first, int64_t count) {
  static thread_local Scheduler scheduler;
  active = &scheduler;
  return failIfReported([&] { return scheduler.run(launch, first, count); });
}

bool klsim::isOnKernelStack(const void *address) {
  return active && active->stacks.contains(static_cast<const char *>(address));
}

const Launch &klsim::currentLaunch() { return *active->launch; }

ThreadState &klsim::currentThread() { return active->running->state; }

static Meeting attend(uint64_t WarpState::*set, uint64_t value) {
  Thread &self = *active->running;
  self.warp->offered[self.lane()] = value;
  active->suspend(set);
  return {self.lane(), self.members, self.warp->delivered.data()};
}

Meeting klsim::meet(uint64_t members, uint32_t operation, uint64_t value) {
  Thread &self = *active->running;
  if (((members >> self.lane()) & 1) == 0)
    fault(Status::LaunchFailure,
          "a lane executes a warp op whose mask leaves it out");
  self.members = members;
  self.operation = operation;
  return attend(&WarpState::meeting, value);
}

Meeting klsim::converge(uint64_t value) {
  return attend(&WarpState::converging, value);
}

static Barrier &arriveInBlock(unsigned id, unsigned count, bool vote) {
  Thread &self = *active->running;
  if (id >= self.block->barriers.size())
    fault(Status::LaunchFailure, "a barrier's id is above 15");
  Barrier &barrier = self.block->barriers[id];
  barrier.count = count;
  self.blockTicket = active->arrive(barrier, vote);
  if (KernelChecker *checker = active->launch->checker)
    checker->checkArrival(self, barrier);
  return barrier;
}

void klsim::arriveAtBlockBarrier(unsigned id, bool vote) {
  arriveInBlock(id, 0, vote);
}

void klsim::arriveAtCountedBarrier(unsigned id, unsigned count,
                                   unsigned threads) {
  Barrier &barrier = arriveInBlock(id, count, false);
  barrier.pending.arrived += threads - 1;
  // It serves the first threads to come, not all who are ready.
  active->openIfComplete(barrier, count, count, nullptr);
}

void klsim::arriveAtClusterBarrier() {
  Thread &self = *active->running;
  if (self.clusterTicket.isPending())
    fault(Status::LaunchFailure,
          "a thread arrives twice at the cluster barrier");
  self.clusterTicket = active->arrive(self.block->cluster->barrier, false);
}

/// Returns when the barrier opened.
static Time waitFor(const Barrier::Ticket &ticket) {
  active->running->awaited = &ticket;
  if (ticket.isPending())
    active->suspend(&WarpState::atBarrier);
  return ticket.barrier ? ticket.barrier->openedAt : 0;
}

Tally klsim::waitAtBlockBarrier() {
  Thread &self = *active->running;
  self.sawBlock = waitFor(self.blockTicket);
  return self.blockTicket.barrier->result;
}

void klsim::waitAtClusterBarrier() {
  Thread &self = *active->running;
  self.sawCluster = waitFor(self.clusterTicket);
}

void klsim::waitAtGridBarrier() {
  if (!currentLaunch().cooperative)
    fault(Status::LaunchFailure, "a grid barrier needs a cooperative launch");
  Thread &self = *active->running;
  self.sawCluster = waitFor(active->arrive(active->gridBarrier, false));
}

void klsim::yield() { active->suspend(&WarpState::ready); }

Thread &klsim::runningThread() { return *active->running; }

char *klsim::mapSharedAddress(char *address, unsigned rank) {
  const Thread &self = *active->running;
  if (rank >= self.state.registers[ClusterBlocks])
    fault(Status::LaunchFailure, "a block's rank is outside its cluster");
  char *start = self.block->cluster->blocks->threads->state.shared;
  size_t stride = active->sharedStride;
  return start + (rank * stride) + ((address - start) % stride);
}

void klsim::fault(Status status, std::string_view message) {
  const Launch &launch = currentLaunch();
  // Plain loops keep their thread's number to themselves.
  print(currentThread().site, message,
        {launch.kernel->needsFibers
             ? "in " + describe(launch, currentThread())
             : concat("in kernel '", launch.kernel->name, "'")});
  abandonLaunch(status);
}

void klsim::abandonLaunch(Status status) {
  active->outcome = status;
  active->leave();
  __builtin_unreachable();
}
