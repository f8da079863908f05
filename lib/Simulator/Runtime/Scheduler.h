// Runs the threads of co-resident blocks as fibers on one core.

#ifndef KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_SCHEDULER_H
#define KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_SCHEDULER_H

#include "Launch.h"

namespace klsim {

struct Thread;

/// Runs `count` clusters from `first` on, all resident at once unless they can
/// run in turn.
Status runClusters(const Launch &launch, int64_t first, int64_t count);

/// Whether `address` is on the stack of a simulated thread of this core.
bool isOnKernelStack(const void *address);

// The rest is for emulations, which run on a simulated thread.

const Launch &currentLaunch();
ThreadState &currentThread();
Thread &runningThread();

/// What lanes brought to a meeting. It is valid until this lane next waits.
struct Meeting {
  unsigned self;
  uint64_t lanes;
  const uint64_t *values;

  bool has(unsigned lane) const { return lane < 64 && ((lanes >> lane) & 1); }

  /// A value that no correct program depends on, and that a test will notice.
  static constexpr uint64_t undefined = 0xDEADBEEFDEADBEEF;

  uint64_t read(unsigned lane, uint64_t otherwise = undefined) const {
    return has(lane) ? values[lane] : otherwise;
  }
};

/// Waits until each lane of `members` has exited or is waiting here with the
/// same members and `operation`, at whatever place in the code.
Meeting meet(uint64_t members, uint32_t operation, uint64_t value);

/// Waits for the lanes that hardware would run together with this one.
Meeting converge(uint64_t value);

struct Tally {
  unsigned arrived = 0;
  unsigned votes = 0;
};

/// Arrives at barrier `id` of the block, which opens when all threads have
/// arrived or exited.
void arriveAtBlockBarrier(unsigned id, bool vote = false);
/// Arrives for `threads` threads, of the `count` that the barrier waits for.
void arriveAtCountedBarrier(unsigned id, unsigned count, unsigned threads);
void arriveAtClusterBarrier();

/// Waits for the barrier that this thread last arrived at.
Tally waitAtBlockBarrier();
void waitAtClusterBarrier();

/// Arrives and waits.
void waitAtGridBarrier();

/// Lets other threads run, in case this one is polling for their work.
void yield();

/// The address in block `rank` of the cluster that `address` has in its own.
char *mapSharedAddress(char *address, unsigned rank);

/// Reports a fault of the kernel and abandons the launch.
[[noreturn]] void fault(Status status, std::string_view message);
[[noreturn]] void abandonLaunch(Status status);

} // namespace klsim

#endif
