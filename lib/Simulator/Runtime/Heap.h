// The memory that kernels may touch, and what the checks know about it.

#ifndef KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_HEAP_H
#define KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_HEAP_H

#include "KernelLaunch/Simulator/DeviceABI.h"
#include "Pages.h"

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace klsim {

struct Buffer {
  enum class Kind : uint8_t {
    Device,
    Variable,
    /// Pinned or managed memory, which host and device both reach.
    HostShared,
    /// The same, in memory that the program owns.
    Registered,
  };

  Buffer(Kind kind, char *start, size_t bytes)
      : kind(kind), start(start), bytes(bytes) {}
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  ~Buffer();

  bool hostCanAccess() const { return kind >= Kind::HostShared; }
  bool isOwned() const {
    return kind == Kind::Device || kind == Kind::HostShared;
  }

  /// Whether `address` is in the buffer, or in the gap that follows it.
  bool isNear(const char *address) const;
  bool holds(const char *address, size_t count) const {
    auto offset = static_cast<size_t>(address - start);
    return offset <= bytes && count <= bytes - offset;
  }

  std::string describe() const;
  /// Where `address` is, relative to the buffer.
  std::string locate(const char *address) const;

  const Kind kind;
  char *const start;
  const size_t bytes;
  std::string name;
  unsigned device = 0;
  /// Of a `Loan`, whose bounds are exactly those of a memref.
  bool isLent = false;
  bool isReadOnly = false;
  const Site *allocatedAt = nullptr;
  const Site *freedAt = nullptr;
  /// The work that allocates it in stream order, or 0.
  std::atomic<uint32_t> allocatedBy = 0;
  /// Set by the call; `isFreed` follows in stream order.
  std::atomic<bool> isFreeRequested = false;
  std::atomic<bool> isFreed = false;

  /// Until this is set, `written` has a nonzero byte for each that was written.
  bool isAllWritten = true;
  Pages written;
  /// The latest accesses of whole words, and of less; see MemoryChecks.cpp.
  Pages wordHistory;
  Pages byteHistory;
  unsigned usedArrays = 0;
  /// The last work to leave just its first read there, and its first write.
  std::array<uint32_t, 2> sampledBy = {};
};

using BufferPtr = std::shared_ptr<Buffer>;

class Heap {
public:
  static Heap &get();

  /// Null if there is no room.
  BufferPtr allocate(Buffer::Kind kind, size_t bytes, unsigned device,
                     const Site *site);
  /// Tracks memory that is not ours. Null if it overlaps a buffer.
  BufferPtr adopt(Buffer::Kind kind, char *start, size_t bytes,
                  std::string name);

  /// With `lingers`, keeps the address from reuse for a while, so that a later
  /// use is known for what it is.
  void release(const BufferPtr &buffer, bool lingers);

  /// The buffer that `address` is near, freed or not, or null.
  BufferPtr find(const void *address);

  /// The addresses around `address` that no buffer is near.
  std::pair<const char *, const char *> getGapAround(const char *address);

  /// Rises whenever an address may have gained a meaning.
  std::atomic<uint64_t> version = 1;

private:
  std::mutex mutex;
  std::map<const char *, BufferPtr> buffers;
  std::deque<BufferPtr> quarantine;
  size_t quarantinedBytes = 0;
  unsigned count = 0;
};

} // namespace klsim

#endif
