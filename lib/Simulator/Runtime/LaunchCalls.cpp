#include "Calls.h"
#include "Report.h"

#include <bit>
#include <cstring>
#include <iomanip>
#include <span>
#include <utility>

using namespace klsim;

namespace {
struct LaunchAttribute {
  enum Id : uint32_t {
    Cooperative = 2,
    Cluster = 4,
    Programmatic = 6,
    Priority = 8
  } id;
  union alignas(8) {
    std::array<char, 64> padding;
    int enabled;
    Dim3 cluster;
  };
};

struct Pushed {
  Dim3 grid;
  Dim3 block;
  size_t sharedBytes;
  StreamHandle *stream;
  /// In the legacy ABI.
  std::vector<char> parameters;
  const Site *site;
};
} // namespace

struct klsim::LaunchConfig {
  Dim3 grid;
  Dim3 block;
  size_t sharedBytes;
  StreamHandle *stream;
  const LaunchAttribute *attributes;
  uint32_t attributeCount;
};

static thread_local std::vector<Pushed> pushed;

static std::string describeParameter(const Parameter &parameter,
                                     const char *value) {
  uint64_t bits = 0;
  std::memcpy(&bits, value, std::min<size_t>(parameter.bytes, sizeof(bits)));
  unsigned unused = 64 - (8 * std::min<size_t>(parameter.bytes, sizeof(bits)));
  switch (parameter.kind) {
  case Parameter::Integer:
    return concat(static_cast<int64_t>(bits << unused) >> unused);
  case Parameter::Float:
    return concat(parameter.bytes == sizeof(float)
                      ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                      : std::bit_cast<double>(bits));
  case Parameter::Pointer:
    return describePointer(std::bit_cast<const void *>(bits));
  case Parameter::Bytes:
    break;
  }
  std::string text = "bytes ";
  for (unsigned char byte : std::span(value, parameter.bytes))
    text += concat(std::hex, std::setw(2), std::setfill('0'), unsigned(byte));
  return text;
}

static std::string describeLaunch(const Launch &launch, StreamHandle *stream) {
  std::string text = concat(
      "'", launch.kernel->name, "', grid ", describe(launch.grid), ", block ",
      describe(launch.block),
      launch.hasCluster ? ", cluster " + describe(launch.cluster) : "",
      launch.cooperative ? ", cooperative" : "", ", shared ",
      launch.dynamicSharedBytes, ", ", describeStream(stream), ", arguments (");
  for (const Parameter &parameter : launch.kernel->parameters)
    text += (&parameter == launch.kernel->parameters.begin() ? "" : ", ") +
            describeParameter(parameter, &launch.parameters[parameter.offset]);
  return text + ")";
}

/// `arguments` is null if the launch already holds its parameters.
static Status enqueue(const void *key, Launch launch, void **arguments,
                      StreamHandle *handle) {
  std::optional<Registered> registered = findKernel(key);
  if (!registered)
    return Status::InvalidDeviceFunction;
  launch.kernel = registered->kernel;
  launch.chip = registered->chip;
  launch.seed = getSettings().seed;
  // Each is read as the device signature has it, whatever the host meant.
  for (const Parameter &parameter : launch.kernel->parameters) {
    launch.parameters.resize(
        std::max(launch.parameters.size(), parameter.offset + parameter.bytes));
    if (arguments)
      std::memcpy(&launch.parameters[parameter.offset], *arguments++,
                  parameter.bytes);
  }
  if (std::string *detail = HostThread::get().traceDetail)
    *detail += (detail->empty() ? "" : "; ") + describeLaunch(launch, handle);
  return onStream(handle, [&](Stream &stream) {
    if (stream.device != HostThread::get().device)
      return Status::InvalidHandle;
    if (Status status = validate(launch, registered->optIns);
        status != Status::Success)
      return status;
    if (isCapturing(handle))
      return capture(
          handle, "launch",
          [key, launch](StreamHandle *target) {
            return enqueue(key, launch, nullptr, target);
          },
          launch.cluster);
    Work work = describeCall(launch.kernel->name, nullptr);
    work.grid = launch.grid;
    work.block = launch.block;
    work.run = [launch = std::move(launch)](const Work &self) mutable {
      return run(launch, self);
    };
    Timeline::get().enqueue(stream, std::move(work));
    return Status::Success;
  });
}

Status klsim::launchKernel(const void *key, Dim3 grid, Dim3 block,
                           void **arguments, size_t sharedBytes,
                           StreamHandle *stream) {
  return enqueue(
      key, {.grid = grid, .block = block, .dynamicSharedBytes = sharedBytes},
      arguments, stream);
}

Status klsim::launchCooperative(const void *key, Dim3 grid, Dim3 block,
                                void **arguments, size_t sharedBytes,
                                StreamHandle *stream) {
  return enqueue(key,
                 {.grid = grid,
                  .block = block,
                  .cooperative = true,
                  .dynamicSharedBytes = sharedBytes},
                 arguments, stream);
}

Status klsim::launchExtended(const LaunchConfig *config, const void *key,
                             void **arguments) {
  Launch launch = {.grid = config->grid,
                   .block = config->block,
                   .dynamicSharedBytes = config->sharedBytes};
  for (const LaunchAttribute &attribute :
       std::span(config->attributes, config->attributeCount)) {
    if (attribute.id == LaunchAttribute::Cluster) {
      launch.cluster = attribute.cluster;
      launch.hasCluster = true;
    } else if (attribute.id == LaunchAttribute::Cooperative) {
      launch.cooperative = attribute.enabled != 0;
    } else if (attribute.id != LaunchAttribute::Programmatic &&
               attribute.id != LaunchAttribute::Priority) {
      return Status::InvalidValue;
    }
  }
  return enqueue(key, std::move(launch), arguments, config->stream);
}

Status klsim::launchExtendedOnHIP(const LaunchConfig *config, const void *key,
                                  void **arguments) {
  for (const LaunchAttribute &attribute :
       std::span(config->attributes, config->attributeCount))
    if (attribute.id != LaunchAttribute::Cluster &&
        attribute.id != LaunchAttribute::Cooperative)
      return Status::InvalidValue;
  return launchExtended(config, key, arguments);
}

Status klsim::pushConfiguration(Dim3 grid, Dim3 block, size_t sharedBytes,
                                StreamHandle *stream) {
  pushed.push_back(
      {grid, block, sharedBytes, stream, {}, HostThread::get().site});
  return Status::Success;
}

/// The stub's launch counts as made where the configuration was.
static Pushed pop() {
  Pushed top = std::move(pushed.back());
  pushed.pop_back();
  HostThread::get().nextSite = top.site;
  return top;
}

Status klsim::popConfiguration(Dim3 *grid, Dim3 *block, size_t *sharedBytes,
                               StreamHandle **stream) {
  if (pushed.empty())
    return Status::MissingConfiguration;
  Pushed top = pop();
  *grid = top.grid;
  *block = top.block;
  *sharedBytes = top.sharedBytes;
  *stream = top.stream;
  return Status::Success;
}

Status klsim::setUpArgument(const char *value, size_t bytes, size_t offset) {
  if (pushed.empty())
    return Status::MissingConfiguration;
  std::vector<char> &parameters = pushed.back().parameters;
  parameters.resize(std::max(parameters.size(), offset + bytes));
  std::memcpy(&parameters[offset], value, bytes);
  return Status::Success;
}

Status klsim::launchConfigured(const void *key) {
  if (pushed.empty())
    return Status::MissingConfiguration;
  Pushed top = pop();
  HostThread::get().site = std::exchange(HostThread::get().nextSite, nullptr);
  return enqueue(key,
                 {.grid = top.grid,
                  .block = top.block,
                  .dynamicSharedBytes = top.sharedBytes,
                  .parameters = std::move(top.parameters)},
                 nullptr, top.stream);
}

Status klsim::getOccupancy(int *blocks, const void *key, int threads,
                           size_t sharedBytes) {
  std::optional<Registered> registered = findKernel(key);
  if (!registered)
    return Status::InvalidDeviceFunction;
  if (threads <= 0)
    return Status::InvalidValue;
  bool fits =
      std::cmp_less_equal(threads, registered->kernel->maxThreads) &&
      std::cmp_less_equal(sharedBytes, registered->optIns.dynamicSharedBytes);
  *blocks = fits ? static_cast<int>(
                       getResidentBlocks({.kernel = registered->kernel,
                                          .chip = registered->chip,
                                          .block = {threads, 1, 1},
                                          .dynamicSharedBytes = sharedBytes}))
                 : 0;
  return Status::Success;
}
