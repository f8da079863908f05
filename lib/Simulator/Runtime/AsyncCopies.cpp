// The copies that each thread has issued and not yet waited for.

#include "Emulations.h"
#include "KernelChecker.h"
#include "Timeline.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <unordered_map>

using namespace mlir::kl;
using namespace klsim;

namespace {
struct Copy {
  Word target;
  Word bytes;
  uint64_t group;
  std::array<char, 16> data;
};

struct Queue {
  /// The launch and thread that it belongs to.
  std::pair<uint32_t, uint32_t> owner;
  uint64_t openGroup = 0;
  std::deque<Copy> copies;
};
} // namespace

static Queue &getQueue() {
  static thread_local std::unordered_map<const Thread *, Queue> queues;
  const Thread &thread = runningThread();
  Queue &queue = queues[&thread];
  // An earlier thread in this place may have exited without waiting.
  if (std::pair owner = {currentLaunch().work->serial, thread.numberInGrid};
      queue.owner != owner)
    queue = {owner};
  return queue;
}

static Word add(Word target, Word source, Word data, Word bytes, Word read) {
  if (read > bytes)
    fault(Status::LaunchFailure,
          "an asynchronous copy reads more than it writes");
  if ((target | source) % bytes != 0)
    fault(Status::LaunchFailure, "an asynchronous copy is misaligned");
  if (KernelChecker *checker = currentLaunch().checker)
    checker->markUnwritten(toPointer<char>(target), bytes);
  Queue &queue = getQueue();
  queue.copies.push_back({target, bytes, queue.openGroup});
  std::memcpy(queue.copies.back().data.data(), toPointer<char>(data), bytes);
  return 0;
}

static Word commit() { return ++getQueue().openGroup; }

/// The size of the oldest copy that the wait covers, or 0.
static Word getNextSize(Word groupsLeft) {
  const Queue &queue = getQueue();
  return !queue.copies.empty() &&
                 queue.copies.front().group + groupsLeft < queue.openGroup
             ? queue.copies.front().bytes
             : 0;
}

static Word take(Word data) {
  std::deque<Copy> &copies = getQueue().copies;
  Copy oldest = copies.front();
  copies.pop_front();
  std::memcpy(toPointer<char>(data), oldest.data.data(), oldest.bytes);
  return oldest.target;
}

std::span<const Emulation> klsim::getAsyncCopyEmulations() {
  static const Emulation all[] = {
      emulate("__kl_copies_add", Needs::Fibers, add),
      emulate("__kl_copies_commit", Needs::Fibers, commit),
      emulate("__kl_copies_next_size", Needs::Fibers, getNextSize),
      emulate("__kl_copies_take", Needs::Fibers, take)};
  return all;
}
