// A warp runs in rounds: every ready lane runs until it waits, and only then
// are waiting lanes released. So each has read one meeting before the next.

#include "Scheduler.h"

#include "Pages.h"
#include "Registers.h"

#include <boost/context/detail/fcontext.hpp>

#include <bit>
#include <cstdio>
#include <cstring>
#include <utility>
#include <vector>

using namespace mlir::kl;
using namespace klsim;
// Boost's owning fiber type unwinds a fiber that is abandoned, as they are
// after a fault, and kernels cannot be unwound.
namespace context = boost::context::detail;

namespace {
struct Barrier {
  Tally pending;
  /// Of the round that opened last.
  Tally result;
  unsigned count = 0;
  unsigned round = 0;

  /// One thread's arrival.
  struct Ticket {
    Barrier *barrier = nullptr;
    unsigned round = 0;

    bool isPending() const { return barrier && barrier->round == round; }
  };

  Ticket arrive(bool vote) {
    ++pending.arrived;
    pending.votes += vote;
    return {this, round};
  }

  bool openIfComplete(unsigned liveThreads) {
    if (pending.arrived == 0 || pending.arrived < (count ? count : liveThreads))
      return false;
    result = std::exchange(pending, {});
    ++round;
    return true;
  }
};
using Ticket = Barrier::Ticket;

struct Cluster {
  Barrier barrier;
  unsigned liveThreads = 0;
  char *shared = nullptr;
};

struct Block {
  std::array<Barrier, 16> barriers;
  unsigned liveThreads = 0;
  Cluster *cluster = nullptr;
};

struct Thread;

/// Each live lane is in one of the four sets.
struct WarpState {
  Thread *threads = nullptr;
  uint64_t ready = 0;
  uint64_t meeting = 0;
  uint64_t converging = 0;
  uint64_t atBarrier = 0;
  std::array<uint64_t, 64> offered;
  std::array<uint64_t, 64> delivered;

  uint64_t live() const { return ready | meeting | converging | atBarrier; }
};

struct Thread {
  ThreadState state;
  context::fcontext_t fiber;
  WarpState *warp;
  Block *block;
  /// The lanes that it waits for, and once released, those that came.
  uint64_t members;
  uint32_t operation;
  Ticket blockTicket;
  Ticket clusterTicket;
  const Ticket *awaited;

  unsigned lane() const { return state.registers[Lane]; }
};

template <typename Visit>
void forEachLane(uint64_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1)
    visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

class Scheduler {
public:
  Status run(const Launch &toRun, int64_t first, int64_t count);

  /// Puts the running thread in `set` of its warp until it is resumed.
  void suspend(uint64_t WarpState::*set) {
    running->warp->*set |= uint64_t(1) << running->lane();
    leave();
  }
  void leave() { home = context::jump_fcontext(home, nullptr).fctx; }

  const Launch *launch = nullptr;
  Thread *running = nullptr;
  size_t sharedStride = 0;
  Status outcome = Status::Success;

private:
  bool createThreads(const LaunchRegisters &registers, int64_t first,
                     int64_t count);
  bool runWarp(WarpState &warp);
  static void threadMain(context::transfer_t start);

  context::fcontext_t home = nullptr;
  std::vector<Thread> threads;
  std::vector<WarpState> warps;
  std::vector<Block> blocks;
  std::vector<Cluster> clusters;
  Pages stacks;
  Pages sharedMemory;
};
} // namespace

/// A plain pointer, which unlike the object costs no check on each use.
static thread_local Scheduler *active = nullptr;

static void report(const Launch &launch, const ThreadState &state,
                   std::string_view message) {
  const uint32_t *block = &state.registers[BlockId];
  std::fflush(stdout);
  std::fprintf(stderr, "error: in kernel '%s', block (%u, %u, %u): %.*s\n",
               launch.kernel->name, block[0], block[1], block[2],
               static_cast<int>(message.size()), message.data());
}

void Scheduler::threadMain(context::transfer_t start) {
  Scheduler &scheduler = *active;
  scheduler.home = start.fctx;
  Thread &self = *scheduler.running;
  scheduler.launch->kernel->run(&self.state, scheduler.launch->arguments);
  --self.block->liveThreads;
  --self.block->cluster->liveThreads;
  // Having exited, it must not also count as having arrived.
  if (self.clusterTicket.isPending())
    --self.clusterTicket.barrier->pending.arrived;
  scheduler.leave();
}

bool Scheduler::createThreads(const LaunchRegisters &registers, int64_t first,
                              int64_t count) {
  const KernelInfo &kernel = *launch->kernel;
  unsigned waveSize = launch->chip->waveSize;
  size_t perCluster = volume(launch->cluster);
  size_t perBlock = kernel.needsFibers ? volume(launch->block) : 1;
  clusters.assign(count, {});
  blocks.assign(count * perCluster, {});
  threads.resize(blocks.size() * perBlock);
  warps.resize(blocks.size() * ((perBlock + waveSize - 1) / waveSize));

  // The odd lines keep the tops of the stacks out of each other's cache sets.
  size_t stackBytes =
      (((256 << 10) + (2 * kernel.localBytes)) | 4095) + 1 + 320;
  size_t sharedBytes = kernel.dynamicSharedOffset + launch->dynamicSharedBytes;
  sharedStride = (sharedBytes | 1023) + 1;
  char *stack = stacks.reserve(stackBytes * threads.size());
  char *shared = sharedMemory.reserve(sharedStride * blocks.size());
  if (!stack || !shared)
    return false;

  Thread *thread = threads.data();
  WarpState *nextWarp = warps.data();
  WarpState *warp = nullptr;
  for (size_t index = 0; index < blocks.size(); ++index) {
    Block &block = blocks[index];
    block.liveThreads = perBlock;
    block.cluster = &clusters[index / perCluster];
    block.cluster->liveThreads += perBlock;
    ThreadState state = registers.getFirstThread(
        first + static_cast<int64_t>(index / perCluster),
        static_cast<int64_t>(index % perCluster));
    state.shared = shared + (index * sharedStride);
    if (index % perCluster == 0)
      block.cluster->shared = state.shared;
    // Zeros would hide a kernel that forgets to initialise it.
    std::memset(state.shared, 0xFF, sharedBytes);
    for (size_t made = 0; made < perBlock; ++made, ++thread) {
      if (state.registers[Lane] == 0) {
        warp = nextWarp++;
        warp->threads = thread;
        warp->ready = warp->meeting = warp->converging = warp->atBarrier = 0;
      }
      stack += stackBytes;
      *thread = {.state = state,
                 .fiber = context::make_fcontext(stack, stackBytes, threadMain),
                 .warp = warp,
                 .block = &block};
      warp->ready |= uint64_t(1) << thread->lane();
      LaunchRegisters::advance(state);
    }
  }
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
    if (present == (first.members & warp.live()))
      release(warp, present);
  }
}

/// Sites are numbered in the order that hardware runs divergent code, so the
/// lanes at the lowest are those that the others wait for.
static void releaseEarliestSite(WarpState &warp) {
  uint32_t earliest = UINT32_MAX;
  uint64_t lanes = 0;
  forEachLane(warp.converging, [&](unsigned lane) {
    uint32_t site = warp.threads[lane].state.registers[Site];
    if (site < earliest) {
      earliest = site;
      lanes = 0;
    }
    lanes |= uint64_t(site == earliest) << lane;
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
    for (uint64_t lanes = std::exchange(warp.ready, 0); lanes != 0;
         lanes &= lanes - 1) {
      running = &warp.threads[std::countr_zero(lanes)];
      running->fiber = context::jump_fcontext(running->fiber, nullptr).fctx;
      if (outcome != Status::Success)
        return true;
    }
    yielded = warp.ready != 0;
    releaseMeetings(warp);
    if (warp.ready == 0)
      releaseEarliestSite(warp);
  }
  return ran;
}

Status Scheduler::run(const Launch &toRun, int64_t first, int64_t count) {
  launch = &toRun;
  outcome = Status::Success;
  LaunchRegisters registers(toRun);
  if (!createThreads(registers, first, count))
    return Status::LaunchOutOfResources;
  for (bool ran = true; ran;) {
    ran = false;
    for (WarpState &warp : warps) {
      ran |= runWarp(warp);
      if (outcome != Status::Success)
        return outcome;
    }
    for (Block &block : blocks)
      for (Barrier &barrier : block.barriers)
        ran |= barrier.openIfComplete(block.liveThreads);
    for (Cluster &cluster : clusters)
      ran |= cluster.barrier.openIfComplete(cluster.liveThreads);
  }
  for (const WarpState &warp : warps)
    if (warp.live() != 0) {
      report(toRun, warp.threads->state,
             "deadlock: threads wait at a barrier or warp op that the others "
             "never reach");
      return Status::LaunchFailure;
    }
  return Status::Success;
}

Status klsim::runClusters(const Launch &launch, int64_t first, int64_t count) {
  static thread_local Scheduler scheduler;
  active = &scheduler;
  return scheduler.run(launch, first, count);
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

void klsim::arriveAtBlockBarrier(unsigned id, unsigned count, bool vote) {
  Thread &self = *active->running;
  Barrier &barrier = self.block->barriers[id % self.block->barriers.size()];
  barrier.count = count;
  self.blockTicket = barrier.arrive(vote);
  // A counted barrier serves the first threads to come, not all who are ready.
  if (count != 0)
    barrier.openIfComplete(count);
}

void klsim::arriveAtClusterBarrier() {
  Thread &self = *active->running;
  self.clusterTicket = self.block->cluster->barrier.arrive(false);
}

static void waitFor(const Ticket &ticket) {
  active->running->awaited = &ticket;
  if (ticket.isPending())
    active->suspend(&WarpState::atBarrier);
}

Tally klsim::waitAtBlockBarrier() {
  const Ticket &ticket = active->running->blockTicket;
  waitFor(ticket);
  return ticket.barrier->result;
}

void klsim::waitAtClusterBarrier() { waitFor(active->running->clusterTicket); }

void klsim::yield() { active->suspend(&WarpState::ready); }

char *klsim::mapSharedAddress(char *address, unsigned rank) {
  const Thread &self = *active->running;
  if (rank >= self.state.registers[ClusterBlocks])
    fault(Status::LaunchFailure, "a block's rank is outside its cluster");
  char *start = self.block->cluster->shared;
  size_t stride = active->sharedStride;
  return start + (rank * stride) + ((address - start) % stride);
}

void klsim::fault(Status status, std::string_view message) {
  report(currentLaunch(), currentThread(), message);
  active->outcome = status;
  active->leave();
  __builtin_unreachable();
}
