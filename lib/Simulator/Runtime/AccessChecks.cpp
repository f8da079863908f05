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
         {concat(describeAccess(access.flags), " of ", countBytes(access.bytes),
                 " by ", describe(launch, thread.state)),
          detail,
          "at " + describeOffset(
                      access.address - object.start, object.bytes,
                      concat(object.name, " (", countBytes(object.bytes),
                             object.declaredAt
                                 ? concat(", declared at ", object.declaredAt)
                                 : "",
                             ")"))});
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
    for (size_t slot = 0; slot < 2; ++slot) {
      if (!changesNothing)
        checkAgainst(cell->writes[slot]);
      if (isWrite)
        checkAgainst(cell->reads[slot]);
    }
    auto &stamps = isWrite ? cell->writes : cell->reads;
    stamps[isOrdered(stamps[0], thread) ? 0 : 1] = stamp;
  }
}

KernelChecker::Object KernelChecker::findSharedObject(const char *base) const {
  const KernelInfo &kernel = *launch.kernel;
  auto offset = static_cast<size_t>(base - sharedStart);
  if (offset >= sharedStride)
    offset %= sharedStride;
  const char *start = base - offset;
  if (offset >= kernel.dynamicSharedOffset)
    return {start + kernel.dynamicSharedOffset, launch.dynamicSharedBytes,
            "the dynamic shared memory"};
  for (const SharedVariable &variable : kernel.sharedVariables)
    if (offset - variable.offset < variable.bytes)
      return {start + variable.offset, variable.bytes, "a shared buffer",
              variable.name};
  return {start, kernel.staticSharedBytes, "a block's shared memory"};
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
    if (thread.sawCluster == 0 && !launch.cooperative)
      fail(thread, access,
           "access to the shared memory of a block that may not have started",
           object, "no cluster barrier comes before it");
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
  auto &polled = thread.polled;
  auto *slot =
      std::find_if(polled.begin(), polled.end() - 1, [&](const auto &old) {
        return old.first == access.address;
      });
  std::pair latest(access.address, value);
  idlePolls = *slot == latest ? idlePolls + 1 : 0;
  *slot = latest;
  std::rotate(polled.begin(), slot, slot + 1);
  poller = &thread;
  pollsHostMemory |= hostCanChange;
}

void KernelChecker::checkAccess(Thread &thread, const char *address,
                                size_t bytes, const char *base, size_t extent,
                                uint64_t value) {
  const Site *site = thread.state.site;
  Access access = {address, bytes, site->flags, site, thread.numberInGrid};
  if (bytes == 0)
    return;
  bool hostCanChange = false;
  if (extent != 0) {
    checkBounds(thread, access, {base, extent, "a local buffer"}, "local");
  } else if (static_cast<size_t>(base - sharedStart) < sharedSpan) {
    checkShared(thread, access, findSharedObject(base), value);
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
