// Checks on global memory: bounds, lifetime, initial values, and order between
// streams and the host.

#ifndef KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_MEMORYCHECKS_H
#define KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_MEMORYCHECKS_H

#include "Heap.h"
#include "Timeline.h"

#include <algorithm>

namespace klsim {

/// True until an image without checks is registered, whose work they would
/// miss.
inline std::atomic<bool> areChecksOn = true;

struct Access {
  const char *address;
  size_t bytes;
  /// `Site::Flag`s.
  uint32_t flags;
  const Site *site;
  /// In a launch, the thread's number in the grid.
  uint32_t thread = 0;
};

/// Applies `access` to a map with a byte for each of its own. False if it reads
/// what nothing wrote.
inline bool updateWritten(char *written, const Access &access) {
  size_t count = 0;
  for (size_t index = 0; index < access.bytes; ++index)
    count += written[index];
  if ((access.flags & Site::Reads) &&
      (access.flags & Site::Aggregate ? count == 0 : count != access.bytes))
    return access.bytes == 0;
  if ((access.flags & Site::Writes) && count != access.bytes)
    std::fill_n(written, access.bytes, 1);
  return true;
}

/// Checks the accesses of one piece of work, or of the host if that is null.
class MemoryChecker {
public:
  explicit MemoryChecker(const Work *work) : work(work) {}

  /// A kernel's access through a pointer that was derived from `base`. Returns
  /// the buffer.
  const Buffer &checkKernelAccess(const Access &access, const char *base);

  /// Bounds, lifetime and order, but not what the memory holds.
  void check(Buffer &buffer, const Access &access);

  /// Freeing counts as writing all of it.
  void checkRelease(Buffer &buffer);

  std::string describeActor(const Access &access) const;

private:
  struct Record;

  Buffer *findBuffer(const char *address);
  void checkAllocationOrder(const Buffer &buffer, const Access &access);
  void checkOrder(Buffer &buffer, Access access);
  void checkHistory(Buffer &buffer, Pages &history, size_t unit,
                    const Access &access, bool records);
  bool isUnordered(uint32_t serial);
  [[noreturn]] void reportRace(const Buffer &buffer, const Access &access,
                               const char *address, const Record &earlier);
  [[noreturn]] void fail(const Access &access, std::string_view problem,
                         const std::string &place) const;

  const Work *work;
  std::array<BufferPtr, 8> recentBuffers;
  size_t nextRecent = 0;
  std::array<uint32_t, 16> knownOrdered = {};
};

void markWritten(Buffer &buffer, const char *address, size_t bytes);

/// Gives a copy's target the state of its source, a buffer or host memory
/// (null).
void copyWritten(Buffer &target, const char *to, Buffer *source,
                 const char *from, size_t bytes);

/// Lets kernels on `device` reach the memory of `peer`.
void allowPeerAccess(unsigned device, unsigned peer);

} // namespace klsim

#endif
