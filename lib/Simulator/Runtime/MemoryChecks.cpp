#include "MemoryChecks.h"

#include "Report.h"

#include <bit>
#include <cstring>

using namespace klsim;

/// The latest access of one kind to a 4-byte word. A buffer's history has three
/// for each word, in three arrays: the write, and two reads by work that is not
/// ordered. Pages of it that are never touched cost nothing.
struct MemoryChecker::Record {
  uint32_t serial;
  uint32_t thread;
  uint64_t siteAddress : 56;
  uint64_t byteMask : 4;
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
         {concat(describeAccess(access.flags), " of ", access.bytes,
                 " bytes by ", describeActor(access)),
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

void MemoryChecker::checkOrder(Buffer &buffer, const Access &access) {
  bool records = work && (work->mayOverlap || buffer.hostCanAccess());
  if (!records && (work || !buffer.history.get()))
    return;
  size_t words = (buffer.bytes + 3) / 4;
  auto *writes = reinterpret_cast<Record *>(
      buffer.history.reserve(3 * words * sizeof(Record)));
  if (!writes)
    return;
  Record *reads = writes + words;
  Record *otherReads = reads + words;
  bool isWrite = (access.flags & Site::Writes) != 0;
  bool isAtomic = (access.flags & Site::Atomic) != 0;
  size_t end = access.address - buffer.start + access.bytes;
  for (size_t offset = end - access.bytes; offset < end;
       offset = (offset | 3) + 1) {
    size_t word = offset / 4;
    unsigned mask = ((1U << std::min<size_t>(end - (word * 4), 4)) - 1) &
                    (15U << offset % 4);
    auto checkAgainst = [&](const Record &earlier) {
      if ((earlier.byteMask & mask) && !(isAtomic && earlier.isAtomic) &&
          isUnordered(earlier.serial))
        reportRace(buffer, access, buffer.start + offset, earlier);
    };
    checkAgainst(writes[word]);
    if (isWrite) {
      checkAgainst(reads[word]);
      checkAgainst(otherReads[word]);
    }
    if (!records)
      continue;
    Record &slot = isWrite                           ? writes[word]
                   : isUnordered(reads[word].serial) ? otherReads[word]
                                                     : reads[word];
    if (slot.serial == work->serial && slot.isAtomic == isAtomic)
      mask |= slot.byteMask;
    slot = {work->serial, access.thread, std::bit_cast<uintptr_t>(access.site),
            mask,         isWrite,       isAtomic};
  }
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
  checkAllocationOrder(buffer, access);
  checkOrder(buffer, access);
}

void MemoryChecker::checkRelease(Buffer &buffer) {
  Access access = {buffer.start, buffer.bytes, Site::Writes, work->site};
  checkAllocationOrder(buffer, access);
  if (buffer.history.get())
    checkOrder(buffer, access);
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
  if (!buffer || buffer->kind == Buffer::Kind::Registered)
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
