// What every call has in common: its name, the last error, and the trace.

#include "Calls.h"
#include "HostChecks.h"
#include "Report.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <utility>

using namespace klsim;

HostThread &HostThread::get() {
  // Exit handlers make calls after a thread's own objects are destroyed.
  static thread_local constinit HostThread thread;
  return thread;
}

static Settings &getMutableSettings() {
  auto read = [](const char *name, uint64_t otherwise) {
    const char *text = std::getenv(name);
    return text ? std::strtoull(text, nullptr, 10) : otherwise;
  };
  static Settings settings = {
      .trace = read("KL_SIM_TRACE", 0) != 0,
      .seed = read("KL_SIM_SEED", 0),
      .devices = static_cast<unsigned>(
          std::clamp<uint64_t>(read("KL_SIM_DEVICES", 1), 1, maxDevices))};
  return settings;
}

const Settings &klsim::getSettings() { return getMutableSettings(); }

void klsim::configure(const Settings &settings) {
  getMutableSettings() = settings;
}

static const char *describeStatus(Status status) {
  switch (status) {
  case Status::Success:
    return "no error";
  case Status::InvalidValue:
    return "invalid argument";
  case Status::OutOfMemory:
    return "out of memory";
  case Status::InvalidConfiguration:
    return "invalid launch configuration";
  case Status::InvalidSymbol:
    return "the variable is not registered";
  case Status::MissingConfiguration:
    return "the launch has no configuration";
  case Status::InvalidDeviceFunction:
    return "the kernel is not registered with the simulator";
  case Status::InvalidDevice:
    return "there is no such device";
  case Status::InvalidHandle:
    return "invalid stream or event";
  case Status::NotReady:
    return "the work is not done yet";
  case Status::LaunchOutOfResources:
    return "the launch needs too many resources";
  case Status::Assert:
    return "a kernel failed an assertion";
  case Status::LaunchFailure:
    return "a kernel faulted";
  case Status::CooperativeLaunchTooLarge:
    return "the cooperative grid is too large to be resident";
  case Status::CaptureUnsupported:
    return "not permitted while a stream is capturing";
  case Status::GraphUpdateFailure:
    return "the graph has changed its shape";
  case Status::InvalidCUDAClusterSize:
  case Status::InvalidHIPClusterSize:
    return "invalid cluster size";
  }
  return "unknown error";
}

//===----------------------------------------------------------------------===//
// Calls that are another call in a different form
//===----------------------------------------------------------------------===//

template <auto Launcher>
static Status perThread(const void *key, Dim3 grid, Dim3 block,
                        void **arguments, size_t sharedBytes,
                        StreamHandle *stream) {
  return Launcher(
      key, grid, block, arguments, sharedBytes,
      stream ? stream
             : std::bit_cast<StreamHandle *>(mlir::kl::perThreadStream));
}

template <auto Launcher>
static Status withNarrowSize(const void *key, Dim3 grid, Dim3 block,
                             void **arguments, uint32_t sharedBytes,
                             StreamHandle *stream) {
  return Launcher(key, grid, block, arguments, sharedBytes, stream);
}

static Status createBlockingStream(StreamHandle **stream) {
  return createStream(stream, 0);
}
static Status createTimedEvent(Event **event) { return createEvent(event, 0); }
static void endRegistration(const Image *) {}
static bool initializeModule(const Image *) { return true; }
static void setNextSite(const Site *site) { HostThread::get().nextSite = site; }

// These give an `int`, which unlike a `Status` does not become the last error.
static int peekAtLastError() {
  return static_cast<int>(HostThread::get().lastError);
}
static int takeLastError() {
  return static_cast<int>(
      std::exchange(HostThread::get().lastError, Status::Success));
}

//===----------------------------------------------------------------------===//
// The trace
//===----------------------------------------------------------------------===//

static std::string show(std::integral auto number) { return concat(number); }
static std::string show(Dim3 dims) {
  return describe(Dims{dims.x, dims.y, dims.z});
}
static std::string show(StreamHandle *stream) { return describeStream(stream); }
static std::string show(Event *event) { return describeEvent(event); }
static std::string show(const Graph *) { return "a graph"; }
static std::string show(const void *address) {
  return describePointer(address);
}
static std::string show(void (*)(void *)) { return "a function"; }

/// What the call will write there.
template <typename Value>
static constexpr bool isOutput =
    std::is_pointer_v<Value> &&
    (std::is_pointer_v<std::remove_pointer_t<Value>> ||
     std::is_same_v<Value, int *> || std::is_same_v<Value, size_t *> ||
     std::is_same_v<Value, Dim3 *>);

template <typename... Arguments>
static Status trace(const char *name, Status (*function)(Arguments...),
                    Arguments... arguments) {
  // Inputs are named first, since the call may destroy them.
  std::string inputs;
  std::string outputs;
  auto add = [](std::string &list, const std::string &item) {
    list += (list.empty() ? "" : ", ") + item;
  };
  (
      [&] {
        if constexpr (!isOutput<Arguments>)
          add(inputs, show(arguments));
      }(),
      ...);
  std::string detail;
  HostThread::get().traceDetail = &detail;
  Status status = function(arguments...);
  HostThread::get().traceDetail = nullptr;
  if (status != Status::Success)
    outputs = concat("error ", static_cast<int>(status), ": ",
                     describeStatus(status));
  else if (detail.empty())
    (
        [&] {
          if constexpr (isOutput<Arguments>)
            add(outputs, show(*arguments));
        }(),
        ...);
  std::fputs(concat(name, '(', detail.empty() ? inputs : detail, ')',
                    outputs.empty() ? "" : " -> ", outputs, '\n')
                 .c_str(),
             stderr);
  return status;
}

//===----------------------------------------------------------------------===//
// Entry points
//===----------------------------------------------------------------------===//

namespace {
template <size_t Size>
struct Name {
  constexpr Name(const char (&literal)[Size]) {
    std::ranges::copy(literal, text);
  }
  char text[Size] = {};
};

/// A function that returns no status is its own entry point.
template <Name Symbol, auto Function, typename = decltype(Function)>
struct Entry {
  static constexpr auto call = Function;
};

template <Name Symbol, auto Function, typename... Arguments>
struct Entry<Symbol, Function, Status (*)(Arguments...)> {
  static Status call(Arguments... arguments) {
    HostThread &thread = HostThread::get();
    thread.site = std::exchange(thread.nextSite, nullptr);
    Status status = failIfReported([&] {
      return getSettings().trace ? trace(Symbol.text, Function, arguments...)
                                 : Function(arguments...);
    });
    if (status != Status::Success && status != Status::NotReady)
      thread.lastError = status;
    return status;
  }
};
} // namespace

// The loader may call this before any constructor has run; see Exports.cpp.
void *klsim::findSymbol(std::string_view name) {
  void *address = nullptr;
#define KL_CALL(symbol, function)                                              \
  address = name == #symbol                                                    \
                ? reinterpret_cast<void *>(Entry<#symbol, &(function)>::call)  \
                : address;
#include "Calls.def"
  return address;
}
