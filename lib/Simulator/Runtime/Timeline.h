// Streams, and the work on them. One piece of work runs at a time, the oldest
// that is ready, so that a program always meets the same first error. It runs
// on a thread of its own, or on a host thread that is waiting for it.

#ifndef KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_TIMELINE_H
#define KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_TIMELINE_H

#include "KernelLaunch/Simulator/DeviceABI.h"
#include "KernelLaunch/Simulator/Runtime.h"

#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace klsim {

/// A point in time: how much of each stream's work comes before it.
class Clock {
public:
  uint64_t get(unsigned slot) const {
    return slot < counts.size() ? counts[slot] : 0;
  }
  void raise(unsigned slot, uint64_t count);
  void join(const Clock &other);
  bool covers(const Clock &other) const;

private:
  std::vector<uint64_t> counts;
};

struct Stream {
  /// For messages; 0 for a default stream.
  unsigned number = 0;
  unsigned device = 0;
  /// Whether its work is ordered with that of the legacy default stream.
  bool isBlocking = true;
  /// Its place in every `Clock`.
  unsigned slot = 0;
  /// All that its next work must follow.
  Clock clock;
};

/// A launch, copy, fill, allocation or release.
struct Work {
  /// The runtime call, or the kernel's name.
  const char *name = nullptr;
  /// Zeros unless it is a launch.
  Dims grid = {};
  Dims block = {};
  const Site *site = nullptr;
  std::function<Status(const Work &)> run;

  // The timeline sets the rest.

  /// Never 0.
  uint32_t serial = 0;
  unsigned streamNumber = 0;
  unsigned device = 0;
  unsigned slot = 0;
  /// Its place on its stream, from 1.
  uint64_t position = 0;
  Clock after;
  /// False if all other work on the device is sure to be ordered with it.
  bool mayOverlap = true;
};

class Timeline {
public:
  static Timeline &get();

  /// The stream that `handle` means on `device`, or null if it is not one.
  Stream *findStream(void *handle, unsigned device);
  Stream *createStream(unsigned device, bool isBlocking);
  void destroyStream(Stream *stream);

  /// Returns the work's serial number.
  uint32_t enqueue(Stream &stream, Work work);

  /// The time at which all that is on `stream` now will be done.
  Clock mark(Stream &stream);
  Clock markDevice(unsigned device);
  void holdUntil(Stream &stream, const Clock &time);

  /// Blocks until `time`. With `ordersHost`, the host may then use the results.
  void wait(const Clock &time, bool ordersHost = true);
  /// Whether `time` has come; if so, as after a `wait`.
  bool poll(const Clock &time);
  /// Lets all work finish, but gives the host no right to its results.
  void drain();
  /// Waits for all work, and forgets the faults.
  void recover();

  /// As on hardware, a kernel's fault spoils its device for good.
  Status getFault(unsigned device);

  /// The work `serial` if nothing orders it before `later`, or before the host
  /// if that is null.
  std::shared_ptr<const Work> findUnordered(uint32_t serial, const Work *later);

  /// For a kernel that waits on memory: gives other streams a turn. False if
  /// they have no new work, and the host is waiting too.
  bool runOtherWork();

private:
  using Lock = std::unique_lock<std::mutex>;
  using Queue = std::list<std::shared_ptr<Work>>;

  Timeline();
  Stream *addStream(unsigned device, bool isBlocking, unsigned number);
  void applyImplicitOrder(Stream &stream);
  void orderHostAfter(const Clock &time);
  Queue::iterator findReady(const Clock *neededFor);
  std::shared_ptr<Work> take(Queue::iterator next);
  void execute(Lock &lock, Work &work);
  [[noreturn]] void serve();

  std::mutex mutex;
  std::condition_variable enqueued;
  std::condition_variable finished;
  bool hasWorker = false;
  unsigned running = 0;
  unsigned waitingHosts = 0;
  /// Kernels that have stepped aside resume in the order of their tickets.
  uint64_t lastTicket = 0;
  uint64_t resumedTicket = 0;

  std::map<void *, std::unique_ptr<Stream>> streams;
  std::array<Stream *, maxDevices> legacyStreams = {};
  std::array<Status, maxDevices> faults = {};
  /// The work of destroyed streams: all of it, and that of the blocking ones.
  std::array<Clock, maxDevices> leftBehind;
  std::array<Clock, maxDevices> leftBlocking;
  std::vector<unsigned> freeSlots;
  unsigned slotCount = 0;
  unsigned streamCount = 0;
  bool hasNonBlocking = false;

  Queue pending;
  /// The work that may still be unordered with something.
  std::map<uint32_t, std::shared_ptr<Work>> recent;
  uint32_t lastSerial = 0;
  Clock issued;
  Clock completed;
  Clock host;
};

} // namespace klsim

#endif
