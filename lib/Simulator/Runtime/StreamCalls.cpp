#include "Calls.h"
#include "Report.h"

#include <chrono>

using namespace klsim;
using Instant = std::chrono::steady_clock::time_point;

struct klsim::Event {
  unsigned number;
  bool isTimed;
  unsigned device = 0;
  /// Of its latest recording.
  Clock clock;
  std::shared_ptr<Instant> reachedAt;
};

namespace {
struct Events {
  std::mutex mutex;
  std::map<Event *, std::unique_ptr<Event>> live;
  unsigned count = 0;

  static Events &get() {
    static auto *events = new Events;
    return *events;
  }

  /// A copy, since other threads may record it meanwhile.
  static std::optional<Event> read(Event *event) {
    std::scoped_lock lock(get().mutex);
    return get().live.contains(event) ? std::optional(*event) : std::nullopt;
  }
};
} // namespace

Status klsim::onStream(StreamHandle *handle,
                       const std::function<Status(Stream &)> &work) {
  Stream *stream = Timeline::get().findStream(handle, HostThread::get().device);
  if (!stream)
    return Status::InvalidHandle;
  Status fault = Timeline::get().getFault(stream->device);
  return fault == Status::Success ? work(*stream) : fault;
}

Work klsim::describeCall(const char *name,
                         std::function<Status(const Work &)> run) {
  return {.name = name, .site = HostThread::get().site, .run = std::move(run)};
}

Status klsim::createStream(StreamHandle **stream, unsigned flags) {
  constexpr unsigned nonBlocking = 1;
  *stream = reinterpret_cast<StreamHandle *>(Timeline::get().createStream(
      HostThread::get().device, !(flags & nonBlocking)));
  return Status::Success;
}

Status klsim::destroyStream(StreamHandle *handle) {
  Stream *stream = Timeline::get().findStream(handle, HostThread::get().device);
  if (!stream || stream->number == 0)
    return Status::InvalidHandle;
  Timeline::get().destroyStream(stream);
  return Status::Success;
}

static Status waitUntil(const Clock &time, unsigned device) {
  Timeline::get().wait(time);
  return Timeline::get().getFault(device);
}

static Status pollFor(const Clock &time, unsigned device) {
  return Timeline::get().poll(time) ? Timeline::get().getFault(device)
                                    : Status::NotReady;
}

Status klsim::synchronizeStream(StreamHandle *handle) {
  return onStream(handle, [](Stream &stream) {
    return waitUntil(Timeline::get().mark(stream), stream.device);
  });
}

Status klsim::queryStream(StreamHandle *handle) {
  return onStream(handle, [](Stream &stream) {
    return pollFor(Timeline::get().mark(stream), stream.device);
  });
}

Status klsim::synchronizeDevice() {
  if (isAnyCapturing())
    return Status::CaptureUnsupported;
  unsigned device = HostThread::get().device;
  return waitUntil(Timeline::get().markDevice(device), device);
}

Status klsim::launchHostFunction(StreamHandle *handle, void (*function)(void *),
                                 void *data) {
  return onStream(handle, [&](Stream &stream) {
    Timeline::get().enqueue(stream,
                            describeCall("host function", [=](const Work &) {
                              function(data);
                              return Status::Success;
                            }));
    return Status::Success;
  });
}

Status klsim::createEvent(Event **event, unsigned flags) {
  constexpr unsigned disableTiming = 2;
  Events &events = Events::get();
  std::scoped_lock lock(events.mutex);
  auto made =
      std::make_unique<Event>(Event{++events.count, !(flags & disableTiming)});
  *event = made.get();
  events.live[*event] = std::move(made);
  return Status::Success;
}

Status klsim::destroyEvent(Event *event) {
  std::scoped_lock lock(Events::get().mutex);
  return Events::get().live.erase(event) ? Status::Success
                                         : Status::InvalidHandle;
}

Status klsim::recordEvent(Event *event, StreamHandle *handle) {
  std::optional<Event> state = Events::read(event);
  if (!state)
    return Status::InvalidHandle;
  return onStream(handle, [&](Stream &stream) {
    if (state->isTimed) {
      auto instant = state->reachedAt = std::make_shared<Instant>();
      Timeline::get().enqueue(stream,
                              describeCall("event", [instant](const Work &) {
                                *instant = std::chrono::steady_clock::now();
                                return Status::Success;
                              }));
    }
    state->clock = Timeline::get().mark(stream);
    state->device = stream.device;
    std::scoped_lock lock(Events::get().mutex);
    *event = *state;
    return Status::Success;
  });
}

Status klsim::waitForEvent(StreamHandle *handle, Event *event, unsigned) {
  std::optional<Event> state = Events::read(event);
  if (!state)
    return Status::InvalidHandle;
  return onStream(handle, [&](Stream &stream) {
    Timeline::get().holdUntil(stream, state->clock);
    return Status::Success;
  });
}

Status klsim::synchronizeEvent(Event *event) {
  std::optional<Event> state = Events::read(event);
  return state ? waitUntil(state->clock, state->device) : Status::InvalidHandle;
}

Status klsim::queryEvent(Event *event) {
  std::optional<Event> state = Events::read(event);
  return state ? pollFor(state->clock, state->device) : Status::InvalidHandle;
}

Status klsim::getElapsedTime(float *milliseconds, Event *start, Event *end) {
  std::optional<Event> first = Events::read(start);
  std::optional<Event> second = Events::read(end);
  if (!first || !second || !first->reachedAt || !second->reachedAt)
    return Status::InvalidHandle;
  if (!Timeline::get().poll(first->clock) ||
      !Timeline::get().poll(second->clock))
    return Status::NotReady;
  *milliseconds = std::chrono::duration<float, std::milli>(*second->reachedAt -
                                                           *first->reachedAt)
                      .count();
  return Status::Success;
}

std::string klsim::describeStream(StreamHandle *handle) {
  const Stream *stream =
      Timeline::get().findStream(handle, HostThread::get().device);
  if (!stream)
    return "an invalid stream";
  if (stream->number != 0)
    return concat("stream #", stream->number);
  return reinterpret_cast<uintptr_t>(handle) == mlir::kl::perThreadStream
             ? "the per-thread stream"
             : "the default stream";
}

std::string klsim::describeEvent(Event *event) {
  std::optional<Event> state = Events::read(event);
  return state ? concat("event #", state->number) : "an invalid event";
}
