// The state of resident threads, which the scheduler and the checks share.

#ifndef KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_THREADS_H
#define KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_THREADS_H

#include "Scheduler.h"

#include <bit>
#include <utility>
#include <vector>

namespace klsim {

/// Counts synchronisations on one core. Accesses are stamped with it.
using Time = uint64_t;

struct Thread;

struct Barrier {
  /// One thread's arrival.
  struct Ticket {
    Barrier *barrier = nullptr;
    unsigned round = 0;

    bool isPending() const { return barrier && barrier->round == round; }
  };

  Tally pending;
  /// Of the round that opened last.
  Tally result;
  Time openedAt = 0;
  /// The first thread to arrive in this round, and where.
  const Thread *first = nullptr;
  const Site *site = nullptr;
  /// The threads that it waits for, or 0 for all.
  unsigned count = 0;
  unsigned round = 0;
};

struct Block;

struct Cluster {
  Barrier barrier;
  unsigned liveThreads = 0;
  Block *blocks = nullptr;
};

struct Block {
  std::array<Barrier, 16> barriers;
  unsigned liveThreads = 0;
  Cluster *cluster = nullptr;
  Thread *threads = nullptr;

  /// The latest access to its shared memory from another block.
  const Thread *visitor = nullptr;
  const Site *visitedFrom = nullptr;
  Time visitedAt = 0;
};

/// Each live lane is in one of the four sets.
struct WarpState {
  Thread *threads = nullptr;
  /// The lanes that it started with.
  uint64_t lanes = 0;
  uint64_t ready = 0;
  uint64_t meeting = 0;
  uint64_t converging = 0;
  uint64_t atBarrier = 0;
  /// The lanes that have yet to resume from a warp barrier.
  uint64_t synced = 0;
  std::array<uint64_t, 64> offered;
  std::array<uint64_t, 64> delivered;
  /// `[a][b]`: until when lane `a` has seen what lane `b` did. Empty until the
  /// warp first synchronises.
  std::vector<std::array<Time, 64>> seen;

  uint64_t waiting() const { return ready | meeting | converging | atBarrier; }
};

struct Thread {
  ThreadState state;
  void *fiber;
  WarpState *warp;
  Block *block;
  uint32_t numberInGrid;
  bool hasExited;
  /// The lanes that it waits for, and once released, those that came.
  uint64_t members;
  uint32_t operation;
  Barrier::Ticket blockTicket;
  Barrier::Ticket clusterTicket;
  const Barrier::Ticket *awaited;

  /// Until when it has seen what its block, and its cluster, did.
  Time sawBlock;
  Time sawCluster;
  /// Its latest atomics or fences that order other accesses.
  Time releasedAt;
  Time acquiredAt;
  /// The last addresses that it polled, and what it found there.
  std::array<std::pair<const char *, uint64_t>, 3> polled;

  unsigned lane() const { return state.registers[Lane]; }
};

template <typename Visit>
void forEachLane(uint64_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1)
    visit(static_cast<unsigned>(std::countr_zero(lanes)));
}

} // namespace klsim

#endif
