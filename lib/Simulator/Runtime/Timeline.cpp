#include "Timeline.h"

#include "Report.h"

#include <algorithm>
#include <bit>
#include <pthread.h>
#include <thread>
#include <utility>

using namespace klsim;

void Clock::raise(unsigned slot, uint64_t count) {
  if (slot >= counts.size())
    counts.resize(slot + 1);
  counts[slot] = std::max(counts[slot], count);
}

void Clock::join(const Clock &other) {
  for (unsigned slot = 0; slot < other.counts.size(); ++slot)
    raise(slot, other.counts[slot]);
}

bool Clock::covers(const Clock &other) const {
  for (unsigned slot = 0; slot < other.counts.size(); ++slot)
    if (get(slot) < other.counts[slot])
      return false;
  return true;
}

Timeline &Timeline::get() {
  // Never destroyed: programs call the runtime as the process exits.
  static auto *timeline = new Timeline;
  return *timeline;
}

Timeline::Timeline() {
  // A child has no worker, but these would remember it as holder or waiter.
  pthread_atfork(nullptr, nullptr, [] {
    Timeline &timeline = get();
    std::construct_at(&timeline.mutex);
    std::construct_at(&timeline.enqueued);
    std::construct_at(&timeline.finished);
    timeline.hasWorker = false;
  });
}

Stream *Timeline::addStream(unsigned device, bool isBlocking, unsigned number) {
  // A slot that is reused while busy orders two streams, which could hide a
  // race. That is the price of short clocks.
  constexpr size_t mostIdleSlots = 64;
  auto reusable = std::ranges::find_if(freeSlots, [&](unsigned slot) {
    return host.get(slot) == issued.get(slot) ||
           freeSlots.size() > mostIdleSlots;
  });
  auto stream = std::make_unique<Stream>(Stream{number, device, isBlocking});
  if (reusable == freeSlots.end()) {
    stream->slot = slotCount++;
  } else {
    stream->slot = *reusable;
    freeSlots.erase(reusable);
  }
  stream->clock.raise(stream->slot, issued.get(stream->slot));
  hasNonBlocking |= !isBlocking;
  Stream *handle = stream.get();
  streams[handle] = std::move(stream);
  return handle;
}

Stream *Timeline::findStream(void *handle, unsigned device) {
  static thread_local std::array<Stream *, maxDevices> perThreadStreams = {};
  Lock lock(mutex);
  auto number = std::bit_cast<uintptr_t>(handle);
  if (number > mlir::kl::perThreadStream)
    return streams.contains(handle) ? static_cast<Stream *>(handle) : nullptr;
  Stream *&stream =
      (number == mlir::kl::perThreadStream ? perThreadStreams
                                           : legacyStreams)[device];
  if (!stream)
    stream = addStream(device, /*isBlocking=*/true, 0);
  return stream;
}

Stream *Timeline::createStream(unsigned device, bool isBlocking) {
  Lock lock(mutex);
  return addStream(device, isBlocking, ++streamCount);
}

void Timeline::destroyStream(Stream *stream) {
  Lock lock(mutex);
  leftBehind[stream->device].join(stream->clock);
  if (stream->isBlocking)
    leftBlocking[stream->device].join(stream->clock);
  freeSlots.push_back(stream->slot);
  streams.erase(stream);
}

void Timeline::applyImplicitOrder(Stream &stream) {
  stream.clock.join(host);
  Stream *legacy = legacyStreams[stream.device];
  if (&stream != legacy) {
    if (legacy && stream.isBlocking)
      stream.clock.join(legacy->clock);
    return;
  }
  stream.clock.join(leftBlocking[stream.device]);
  for (const auto &[handle, other] : streams)
    if (other->isBlocking && other->device == stream.device)
      stream.clock.join(other->clock);
}

uint32_t Timeline::enqueue(Stream &stream, Work work) {
  constexpr size_t mostPending = 4096;
  constexpr size_t mostRemembered = 1 << 16;
  Lock lock(mutex);
  applyImplicitOrder(stream);
  lastSerial = std::max(lastSerial + 1, 1U);
  uint32_t serial = work.serial = lastSerial;
  work.streamNumber = stream.number;
  work.device = stream.device;
  work.slot = stream.slot;
  work.position = issued.get(stream.slot) + 1;
  work.after = stream.clock;
  work.mayOverlap = hasNonBlocking || &stream != legacyStreams[stream.device] ||
                    std::ranges::count(legacyStreams, nullptr) < maxDevices - 1;
  issued.raise(work.slot, work.position);
  stream.clock.raise(work.slot, work.position);
  pending.push_back(recent[serial] = std::make_shared<Work>(std::move(work)));
  if (recent.size() > mostRemembered)
    recent.erase(recent.begin());

  if (!std::exchange(hasWorker, true))
    std::thread([this] { serve(); }).detach();
  enqueued.notify_one();
  finished.wait(lock, [&] { return pending.size() < mostPending; });
  return serial;
}

Clock Timeline::mark(Stream &stream) {
  Lock lock(mutex);
  applyImplicitOrder(stream);
  return stream.clock;
}

Clock Timeline::markDevice(unsigned device) {
  Lock lock(mutex);
  Clock time = leftBehind[device];
  for (const auto &[handle, stream] : streams)
    if (stream->device == device)
      time.join(stream->clock);
  return time;
}

void Timeline::holdUntil(Stream &stream, const Clock &time) {
  Lock lock(mutex);
  stream.clock.join(time);
}

Timeline::Queue::iterator Timeline::findReady(const Clock *neededFor) {
  auto next = std::ranges::find_if(
      pending, [&](const auto &work) { return completed.covers(work->after); });
  if (next != pending.end() && neededFor &&
      neededFor->get((*next)->slot) < (*next)->position)
    return pending.end();
  return next;
}

std::shared_ptr<Work> Timeline::take(Queue::iterator next) {
  std::shared_ptr<Work> work = std::move(*next);
  pending.erase(next);
  ++running;
  return work;
}

void Timeline::execute(Lock &lock, Work &work) {
  if (faults[work.device] == Status::Success) {
    lock.unlock();
    Status status =
        failIfReported([&] { return std::exchange(work.run, {})(work); });
    lock.lock();
    if (status != Status::Success)
      faults[work.device] = status;
  }
  --running;
  completed.raise(work.slot, work.position);
  resumedTicket = std::min(resumedTicket + 1, lastTicket);
  finished.notify_all();
}

void Timeline::serve() {
  Lock lock(mutex);
  while (true) {
    enqueued.wait(lock, [&] { return !pending.empty(); });
    // A host that waits at once does the work itself, with no switch of thread.
    lock.unlock();
    std::this_thread::sleep_for(std::chrono::microseconds(50));
    lock.lock();
    while (running == 0 && !pending.empty())
      execute(lock, *take(findReady(nullptr)));
    if (running != 0 && !pending.empty())
      finished.wait(lock);
  }
}

void Timeline::orderHostAfter(const Clock &time) {
  host.join(time);
  // Queued work is yet to be checked against what came before it.
  while (!recent.empty() && pending.empty() && running == 0) {
    const Work &oldest = *recent.begin()->second;
    if (host.get(oldest.slot) < oldest.position)
      break;
    recent.erase(recent.begin());
  }
  flushDeviceOutput();
}

void Timeline::wait(const Clock &time, bool ordersHost) {
  Lock lock(mutex);
  ++waitingHosts;
  while (!completed.covers(time)) {
    // Work that the host does not need might be waiting for the host.
    auto next = running == 0 ? findReady(&time) : pending.end();
    if (next != pending.end())
      execute(lock, *take(next));
    else
      finished.wait(lock);
  }
  --waitingHosts;
  if (ordersHost)
    orderHostAfter(time);
}

bool Timeline::poll(const Clock &time) {
  Lock lock(mutex);
  if (!completed.covers(time))
    return false;
  orderHostAfter(time);
  return true;
}

void Timeline::drain() {
  Lock lock(mutex);
  Clock everything = issued;
  lock.unlock();
  wait(everything, /*ordersHost=*/false);
}

void Timeline::recover() {
  drain();
  Lock lock(mutex);
  orderHostAfter(completed);
  faults = {};
}

Status Timeline::getFault(unsigned device) {
  Lock lock(mutex);
  return faults[device];
}

std::shared_ptr<const Work> Timeline::findUnordered(uint32_t serial,
                                                    const Work *later) {
  Lock lock(mutex);
  // Once the host has waited for it, all later work follows it.
  auto found = recent.find(serial);
  if (found == recent.end())
    return nullptr;
  const Work &earlier = *found->second;
  const Clock &time = later ? later->after : host;
  return time.get(earlier.slot) < earlier.position ? found->second : nullptr;
}

bool Timeline::runOtherWork() {
  Lock lock(mutex);
  auto next = findReady(nullptr);
  bool startsWork = next != pending.end();
  uint64_t ticket = ++lastTicket;
  if (startsWork) {
    // The caller's thread is in the middle of a kernel.
    std::thread([this, work = take(next)] {
      Lock own(mutex);
      execute(own, *work);
    }).detach();
  } else {
    ++resumedTicket;
    finished.notify_all();
  }
  finished.wait(lock, [&] { return resumedTicket >= ticket; });
  return startsWork || waitingHosts == 0;
}
