#include "HostChecks.h"

#include "MemoryChecks.h"
#include "Report.h"

using namespace klsim;

namespace {
struct Range {
  const char *start = nullptr;
  const char *end = nullptr;
};

struct ArrivingCopy {
  Range range;
  uint32_t serial;
};

struct ArrivingCopies {
  std::mutex mutex;
  std::vector<ArrivingCopy> list;

  void forgetAwaited() {
    std::erase_if(list, [](const ArrivingCopy &copy) {
      return !Timeline::get().findUnordered(copy.serial, nullptr);
    });
  }
};

/// Stretches of ordinary memory, which is nearly all that the host touches.
struct SafeRanges {
  uint64_t version = 0;
  std::array<Range, 4> ranges;
  size_t next = 0;
};
} // namespace

static ArrivingCopies &getCopies() {
  static auto *copies = new ArrivingCopies;
  return *copies;
}

void klsim::expectHostWait(const char *start, size_t bytes, uint32_t serial) {
  constexpr size_t mostCopies = 256;
  ArrivingCopies &copies = getCopies();
  std::scoped_lock lock(copies.mutex);
  copies.forgetAwaited();
  if (copies.list.size() == mostCopies)
    copies.list.erase(copies.list.begin());
  copies.list.push_back({{start, start + bytes}, serial});
  ++Heap::get().version;
}

/// Returns the stretch around the access that is just as safe. A null `work`
/// is the host.
static Range checkOrdinaryMemory(const Access &access, const Work *work) {
  auto [start, end] = Heap::get().getGapAround(access.address);
  ArrivingCopies &copies = getCopies();
  std::scoped_lock lock(copies.mutex);
  copies.forgetAwaited();
  for (const auto &[range, serial] : copies.list) {
    if (range.end <= access.address) {
      start = std::max(start, range.end);
    } else if (range.start >= access.address + access.bytes) {
      end = std::min(end, range.start);
    } else if (auto copy = Timeline::get().findUnordered(serial, work)) {
      report(access.site,
             work ? "race between streams"
                  : "race between the host and a stream",
             {concat(describeAccess(access.flags), " by ",
                     MemoryChecker(work).describeActor(access)),
              concat("is not ordered after the write at ", describe(copy->site),
                     " by ", MemoryChecker(copy.get()).describeActor(access)),
              concat("at ", describeOffset(access.address - range.start,
                                           range.end - range.start,
                                           "the copy's target"))});
    }
  }
  return {start, end};
}

void klsim::checkCopySource(const char *start, size_t bytes, const Site *site,
                            Stream &stream) {
  Work copy = {.name = "copy",
               .streamNumber = stream.number,
               .after = Timeline::get().mark(stream)};
  checkOrdinaryMemory({start, bytes, Site::Reads, site}, &copy);
}

static void checkBuffer(Buffer &buffer, const Access &access) {
  // Atomics are how a host talks to a running kernel.
  if (buffer.hostCanAccess() && (access.flags & Site::Atomic))
    return;
  // The program may have put registered memory to another use by now.
  if (buffer.kind == Buffer::Kind::Registered &&
      !buffer.holds(access.address, access.bytes))
    return;
  Timeline::get().drain();
  if (!buffer.hostCanAccess())
    report(access.site, "device pointer on the host",
           {concat(describeAccess(access.flags), " of ",
                   countBytes(access.bytes), " by the host"),
            "at " + buffer.locate(access.address)});
  MemoryChecker(nullptr).check(buffer, access);
}

void klsim::checkHostAccess(const char *address, size_t bytes,
                            const Site *site) {
  static thread_local SafeRanges safe;
  static Heap &heap = Heap::get();
  uint64_t version = heap.version.load(std::memory_order_relaxed);
  if (safe.version != version)
    safe = {version};
  for (const Range &range : safe.ranges)
    if (address >= range.start && address < range.end &&
        bytes <= static_cast<size_t>(range.end - address))
      return;
  if (bytes == 0 || !areChecksOn)
    return;
  Access access = {address, bytes, site->flags, site};
  Status status = failIfReported([&] {
    if (BufferPtr buffer = heap.find(address))
      checkBuffer(*buffer, access);
    else
      safe.ranges[safe.next++ % safe.ranges.size()] =
          checkOrdinaryMemory(access, nullptr);
    return Status::Success;
  });
  if (status != Status::Success)
    leaveHostCode();
}
