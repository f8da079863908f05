// A kernel's loads and stores. Those to global memory go on to `MemoryChecker`.

#include "KernelChecker.h"
#include "Report.h"

#include <cstring>

using namespace klsim;

void KernelChecker::start(std::vector<Block> &resident, char *shared,
                          size_t stride, const Pages &allStacks, Time &time) {
  blocks = resident.data();
  sharedStart = shared;
  sharedStride = stride;
  sharedSpan = stride * resident.size();
  stacks = &allStacks;
  now = &time;
  // Older stamps are of blocks that have gone, so cells need no clearing.
  startedAt = ++time;
  written.assign(sharedSpan, 0);
  cells.reserve(sharedSpan / launch.kernel->accessGranule * sizeof(Cell));
}

void KernelChecker::fail(const Thread &thread, const Access &access,
                         std::string_view problem, const Object &object,
                         const std::string &detail) const {
  report(access.site, problem,
         {concat(describeAccess(access.flags), " of ", access.bytes,
                 " bytes by ", describe(launch, thread.state)),
          detail,
          "at " + describeOffset(
                      access.address - object.start, object.bytes,
                      concat(object.name, " (", object.bytes, " bytes)"))});
}

void KernelChecker::checkBounds(const Thread &thread, const Access &access,
                                const Object &object,
                                std::string_view space) const {
  auto offset = static_cast<size_t>(access.address - object.start);
  if (offset > object.bytes || access.bytes > object.bytes - offset)
    fail(thread, access, concat("out-of-bounds access to ", space, " memory"),
         object);
  if (std::bit_cast<uintptr_t>(access.address) & (access.site->alignment - 1))
    fail(thread, access, concat("misaligned access to ", space, " memory"),
         object, concat("needs an alignment of ", access.site->alignment));
}

bool KernelChecker::isOrdered(const Stamp &earlier,
                              const Thread &thread) const {
  const Thread *other = earlier.thread;
  if (earlier.time < std::max(startedAt, thread.sawCluster) || other == &thread)
    return true;
  if (other->block == thread.block && earlier.time < thread.sawBlock)
    return true;
  if (other->warp == thread.warp && !thread.warp->seen.empty() &&
      earlier.time < thread.warp->seen[thread.lane()][other->lane()])
    return true;
  // Which release an acquire pairs with is not tracked, so any later one
  // counts.
  return earlier.time < other->releasedAt && earlier.time < thread.acquiredAt;
}

void KernelChecker::checkSharedOrder(const Thread &thread, const Access &access,
                                     const Object &object, uint64_t value) {
  bool isWrite = (access.flags & Site::Writes) != 0;
  auto checkAgainst = [&](const Stamp &earlier) {
    if (isOrdered(earlier, thread) ||
        (access.flags & earlier.site->flags & Site::Atomic))
      return;
    fail(thread, access, "race on shared memory", object,
         concat("is not ordered after the ",
                describeAccess(earlier.site->flags), " at ",
                describe(earlier.site), " by ",
                describe(launch, earlier.thread->state)));
  };
  // Threads that all store one value, such as a flag, agree in any order.
  bool changesNothing = (access.flags & Site::HasValue) &&
                        std::memcmp(access.address, &value, access.bytes) == 0;
  Stamp stamp = {*now, &thread, access.site};
  unsigned shift = std::countr_zero(launch.kernel->accessGranule);
  size_t offset = access.address - sharedStart;
  auto *all = reinterpret_cast<Cell *>(cells.get());
  for (Cell *cell = all + (offset >> shift);
       cell < all + ((offset + access.bytes) >> shift); ++cell) {
    if (!changesNothing)
      checkAgainst(cell->write);
    if (!isWrite) {
      cell->reads[isOrdered(cell->reads[0], thread) ? 0 : 1] = stamp;
      continue;
    }
    checkAgainst(cell->reads[0]);
    checkAgainst(cell->reads[1]);
    cell->write = stamp;
  }
}

void KernelChecker::checkShared(Thread &thread, const Access &access,
                                const Object &object, uint64_t value) {
  checkBounds(thread, access, object, "shared");
  size_t offset = access.address - sharedStart;
  if (static_cast<size_t>(access.address - thread.state.shared) >=
      sharedStride) {
    Block &owner = blocks[offset / sharedStride];
    if (owner.liveThreads == 0)
      fail(thread, access,
           "access to the shared memory of a block that has exited", object);
    owner.visitor = &thread;
    owner.visitedFrom = access.site;
    owner.visitedAt = *now;
  }
  if (cells.get())
    checkSharedOrder(thread, access, object, value);
  if (!updateWritten(&written[offset], access))
    fail(thread, access, "read of shared memory that nothing wrote", object);
}

void KernelChecker::notePoll(Thread &thread, const Access &access,
                             bool hostCanChange) {
  uint64_t value = 0;
  std::memcpy(&value, access.address, std::min(access.bytes, sizeof(value)));
  bool isInVain =
      thread.polledAddress == access.address && thread.polledValue == value;
  idlePolls = isInVain ? idlePolls + 1 : 0;
  thread.polledAddress = access.address;
  thread.polledValue = value;
  poller = &thread;
  pollsHostMemory |= hostCanChange;
}

void KernelChecker::checkAccess(Thread &thread, const char *address,
                                size_t bytes, const char *base, size_t extent,
                                uint64_t value) {
  const auto &registers = thread.state.registers;
  const Site *site = thread.state.site;
  Access access = {address, bytes, site->flags, site, thread.numberInGrid};
  if (bytes == 0)
    return;
  bool hostCanChange = false;
  if (access.flags & Site::InLocal) {
    checkBounds(thread, access, {base, extent, "a local buffer"}, "local");
  } else if (access.flags & Site::InStaticShared) {
    checkShared(thread, access, {base, extent, "a shared buffer"}, value);
  } else if (access.flags & Site::InDynamicShared) {
    checkShared(
        thread, access,
        {base, registers[DynamicSharedBytes], "the dynamic shared memory"},
        value);
  } else if (auto offset = static_cast<size_t>(base - sharedStart);
             offset < sharedSpan) {
    checkShared(
        thread, access,
        {sharedStart + (offset / sharedStride * sharedStride),
         launch.kernel->dynamicSharedOffset + registers[DynamicSharedBytes],
         "a block's shared memory"},
        value);
  } else if (!stacks->contains(base)) {
    hostCanChange = global.checkKernelAccess(access, base).hostCanAccess();
  }

  if (!(access.flags & Site::Atomic)) {
    idlePolls = 0;
    return;
  }
  if (access.flags & Site::Reads)
    notePoll(thread, access, hostCanChange);
  if (access.flags & Site::Releases)
    thread.releasedAt = ++*now;
  if (access.flags & Site::Acquires)
    thread.acquiredAt = ++*now;
}
