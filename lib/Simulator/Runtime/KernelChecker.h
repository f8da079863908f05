// Checks a running kernel: its memory accesses, barriers and warp ops.

#ifndef KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_KERNELCHECKER_H
#define KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_KERNELCHECKER_H

#include "MemoryChecks.h"
#include "Threads.h"

namespace klsim {

class KernelChecker {
public:
  explicit KernelChecker(const Launch &launch)
      : launch(launch), global(launch.work) {}

  /// Starts on new blocks, whose shared memory lies `stride` apart from
  /// `shared`.
  void start(std::vector<Block> &resident, char *shared, size_t stride,
             const Pages &allStacks, Time &time);

  /// `extent` is the size of the local variable at `base`, if that is one.
  void checkAccess(Thread &thread, const char *address, size_t bytes,
                   const char *base, size_t extent, uint64_t value);

  /// For an access that has just been checked.
  void markUnwritten(const char *address, size_t bytes) {
    if (size_t offset = address - sharedStart; offset < sharedSpan)
      std::fill_n(&written[offset], bytes, 0);
  }

  void noteFence(Thread &thread);
  void noteWarpSync(Thread &thread, uint64_t lanes);

  void checkArrival(const Thread &thread, const Barrier &barrier) const;
  /// For a barrier that opens because the others of `threads` have exited.
  [[noreturn]] void reportAbsence(const Barrier &barrier,
                                  const Thread *threads) const;
  void checkExit(const Block &block) const;

  /// `arrived` offered their `members`, and this lane reads `source`.
  void checkLanes(const Thread &thread, const Meeting &arrived,
                  uint64_t members, unsigned source) const;

  /// Whether threads are doing nothing but poll in vain.
  bool isIdle() const { return idlePolls > 1 << 12; }
  /// Whether that has gone on for long, on memory that the host cannot change.
  bool isStalled() const { return idlePolls > 1 << 22 && !pollsHostMemory; }
  void resetStall() { idlePolls = 0; }
  [[noreturn]] void reportStall() const;

private:
  /// The latest access of one kind to a granule of shared memory.
  struct Stamp {
    Time time;
    const Thread *thread;
    const Site *site;
  };
  /// Two of a kind by different threads are enough to catch any later access.
  struct Cell {
    std::array<Stamp, 2> writes;
    std::array<Stamp, 2> reads;
  };
  struct Object {
    const char *start;
    size_t bytes;
    const char *name;
    const char *declaredAt = nullptr;
  };

  Object findSharedObject(const char *base) const;
  void checkBounds(const Thread &thread, const Access &access,
                   const Object &object, std::string_view space) const;
  void checkShared(Thread &thread, const Access &access, const Object &object,
                   uint64_t value);
  void checkSharedOrder(const Thread &thread, const Access &access,
                        const Object &object, uint64_t value);
  bool isOrdered(const Stamp &earlier, const Thread &thread) const;
  void notePoll(Thread &thread, const Access &access, bool hostCanChange);
  [[noreturn]] void fail(const Thread &thread, const Access &access,
                         std::string_view problem, const Object &object,
                         const std::string &detail = "") const;

  const Launch &launch;
  MemoryChecker global;
  Block *blocks = nullptr;
  char *sharedStart = nullptr;
  size_t sharedStride = 0;
  size_t sharedSpan = 0;
  const Pages *stacks = nullptr;
  Time *now = nullptr;
  Time startedAt = 0;
  std::vector<char> written;
  Pages cells;
  uint64_t idlePolls = 0;
  bool pollsHostMemory = false;
  const Thread *poller = nullptr;
};

/// "kernel 'k', block (..), thread (..)"
std::string describe(const Launch &launch, const ThreadState &thread);

} // namespace klsim

#endif
