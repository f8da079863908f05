#include "MemoryChecks.h"

#include "Report.h"

#include <bit>
#include <cstring>
#include <utility>

using namespace klsim;

/// The latest access of one kind to a byte, or to a whole 4-byte word.
struct MemoryChecker::Record {
  uint32_t serial;
  uint32_t thread;
  uint64_t siteAddress : 62;
  uint64_t writes : 1;
  uint64_t isAtomic : 1;
};

static std::array<std::atomic<uint32_t>, maxDevices> peers;

void klsim::allowPeerAccess(unsigned device, unsigned peer) {
  peers[device] |= 1U << peer;
}

static Dims delinearize(int64_t number, const Dims &sizes) {
  return {number % sizes[0], number / sizes[0] % sizes[1],
          number / sizes[0] / sizes[1]};
}

static std::string describeWork(const Work &work, uint32_t thread) {
  std::string stream = work.streamNumber ? concat("stream #", work.streamNumber)
                                         : "a default stream";
  int64_t threads = mlir::kl::volume(work.block);
  if (threads == 0)
    return concat("the ", work.name, " on ", stream);
  return concat(
      describeThread(work.name, delinearize(thread / threads, work.grid),
                     delinearize(thread % threads, work.block)),
      ", launched on ", stream, work.site ? " at " + describe(work.site) : "");
}

std::string MemoryChecker::describeActor(const Access &access) const {
  return work ? describeWork(*work, access.thread) : "the host";
}

void MemoryChecker::fail(const Access &access, std::string_view problem,
                         const std::string &place) const {
  report(access.site, problem,
         {concat(describeAccess(access.flags), " of ", countBytes(access.bytes),
                 " by ", describeActor(access)),
          place});
}

void MemoryChecker::reportRace(const Buffer &buffer, const Access &access,
                               const char *address, const Record &earlier) {
  std::shared_ptr<const Work> other =
      Timeline::get().findUnordered(earlier.serial, work);
  report(access.site,
         work ? "race between streams" : "race between the host and a stream",
         {concat(describeAccess(access.flags), " by ", describeActor(access)),
          concat("is not ordered after the ", earlier.writes ? "write" : "read",
                 " at ",
                 describe(std::bit_cast<const Site *>(
                     uint64_t(earlier.siteAddress))),
                 " by ",
                 other ? describeWork(*other, earlier.thread) : "earlier work"),
          "at " + buffer.locate(address)});
}

bool MemoryChecker::isUnordered(uint32_t serial) {
  uint32_t &known = knownOrdered[serial % knownOrdered.size()];
  if (serial == 0 || serial == known || (work && serial == work->serial))
    return false;
  if (Timeline::get().findUnordered(serial, work))
    return true;
  known = serial;
  return false;
}

/// A history is four arrays: two of writes and two of reads, where the second
/// of each is for work that is not ordered with the first. Pages of it that are
/// never touched cost nothing.
void MemoryChecker::checkHistory(Buffer &buffer, Pages &history, size_t unit,
                                 const Access &access, bool records) {
  size_t count = (buffer.bytes + unit - 1) / unit;
  auto *all = reinterpret_cast<Record *>(
      records ? history.reserve(4 * count * sizeof(Record)) : history.get());
  if (!all)
    return;
  bool isWrite = (access.flags & Site::Writes) != 0;
  bool isAtomic = (access.flags & Site::Atomic) != 0;
  size_t offset = access.address - buffer.start;
  for (size_t index = offset / unit; index * unit < offset + access.bytes;
       ++index) {
    auto at = [&](size_t array) -> Record & {
      return all[(array * count) + index];
    };
    for (size_t array = 0; array < (isWrite ? 4 : 2); ++array)
      if ((buffer.usedArrays >> array & 1) &&
          !(isAtomic && at(array).isAtomic) && isUnordered(at(array).serial))
        reportRace(buffer, access,
                   buffer.start + std::max(index * unit, offset), at(array));
    if (!records)
      continue;
    size_t array = isWrite ? 0 : 2;
    array += (buffer.usedArrays >> array & 1) && isUnordered(at(array).serial);
    buffer.usedArrays |= 1U << array;
    at(array) = {work->serial, access.thread,
                 std::bit_cast<uintptr_t>(access.site), isWrite, isAtomic};
  }
}

void MemoryChecker::checkOrder(Buffer &buffer, Access access) {
  bool records = work != nullptr;
  if (work && !work->mayOverlap && !buffer.hostCanAccess()) {
    // Only a stream that does not exist yet can race with this work, so a
    // sample will do.
    if (std::exchange(buffer.sampledBy[(access.flags & Site::Writes) != 0],
                      work->serial) == work->serial)
      return;
    access.bytes = std::min<size_t>(access.bytes, 64);
  }
  size_t offset = access.address - buffer.start;
  bool isWholeWords =
      access.bytes == buffer.bytes || (offset | access.bytes) % 4 == 0;
  checkHistory(buffer, buffer.wordHistory, 4, access, records && isWholeWords);
  checkHistory(buffer, buffer.byteHistory, 1, access, records && !isWholeWords);
}

void MemoryChecker::checkAllocationOrder(const Buffer &buffer,
                                         const Access &access) {
  if (isUnordered(buffer.allocatedBy))
    fail(access, "race between streams",
         "is not ordered after the allocation of " + buffer.describe());
}

void MemoryChecker::check(Buffer &buffer, const Access &access) {
  if (buffer.isFreed)
    fail(access, "use after free", "at " + buffer.locate(access.address));
  if (!buffer.holds(access.address, access.bytes))
    fail(access, "out-of-bounds access to global memory",
         "at " + buffer.locate(access.address));
  if (buffer.isReadOnly && (access.flags & Site::Writes))
    fail(access, "write to a read-only array",
         "at " + buffer.locate(access.address));
  checkAllocationOrder(buffer, access);
  checkOrder(buffer, access);
}

void MemoryChecker::checkRelease(Buffer &buffer) {
  Access access = {buffer.start, buffer.bytes, Site::Writes, work->site};
  checkAllocationOrder(buffer, access);
  checkHistory(buffer, buffer.wordHistory, 4, access, /*records=*/false);
  checkHistory(buffer, buffer.byteHistory, 1, access, /*records=*/false);
}

Buffer *MemoryChecker::findBuffer(const char *address) {
  for (const BufferPtr &buffer : recentBuffers)
    if (buffer && static_cast<size_t>(address - buffer->start) < buffer->bytes)
      return buffer.get();
  BufferPtr buffer = Heap::get().find(address);
  if (!buffer)
    return nullptr;
  return (recentBuffers[nextRecent++ % recentBuffers.size()] =
              std::move(buffer))
      .get();
}

static char *getWritten(Buffer &buffer, const char *address) {
  char *map = buffer.written.reserve(buffer.bytes);
  buffer.isAllWritten |= !map;
  return map ? map + (address - buffer.start) : nullptr;
}

const Buffer &MemoryChecker::checkKernelAccess(const Access &access,
                                               const char *base) {
  // By the base first, so that overrunning into another buffer is still caught.
  Buffer *buffer = findBuffer(base);
  // Registered memory may be a view that starts after its base.
  if (!buffer || (buffer->kind == Buffer::Kind::Registered && !buffer->isLent))
    if (Buffer *other = findBuffer(access.address))
      buffer = other;
  if (!buffer)
    fail(access,
         std::bit_cast<uintptr_t>(base) < 4096 ? "null pointer on the device"
                                               : "host pointer on the device",
         "the address is in no device buffer; allocate one and copy to it");
  if (buffer->kind == Buffer::Kind::Device && buffer->device != work->device &&
      !((peers[work->device] >> buffer->device) & 1))
    fail(access, "access to another device's memory",
         concat("at ", buffer->locate(access.address), ", on device ",
                buffer->device));
  if (std::bit_cast<uintptr_t>(access.address) & (access.site->alignment - 1))
    fail(access, "misaligned access to global memory",
         concat("needs an alignment of ", access.site->alignment, ", at ",
                buffer->locate(access.address)));
  check(*buffer, access);
  char *written =
      buffer->isAllWritten ? nullptr : getWritten(*buffer, access.address);
  if (written && !updateWritten(written, access))
    fail(access, "read of global memory that nothing wrote",
         "at " + buffer->locate(access.address));
  return *buffer;
}

void klsim::markWritten(Buffer &buffer, const char *address, size_t bytes) {
  if (bytes == buffer.bytes) {
    buffer.isAllWritten = true;
    buffer.written.release();
  }
  if (char *written =
          buffer.isAllWritten ? nullptr : getWritten(buffer, address))
    std::memset(written, 1, bytes);
}

void klsim::copyWritten(Buffer &target, const char *to, Buffer *source,
                        const char *from, size_t bytes) {
  if (!source || source->isAllWritten || target.isAllWritten)
    return markWritten(target, to, bytes);
  const char *sourceMap = getWritten(*source, from);
  char *targetMap = getWritten(target, to);
  if (sourceMap && targetMap)
    std::memmove(targetMap, sourceMap, bytes);
}
