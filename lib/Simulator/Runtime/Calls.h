// The runtime's calls, with the C types of the vendors' headers. The C++
// compiler decides how they are passed, so host code that gets the ABI wrong
// fails here.

#ifndef KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_CALLS_H
#define KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_CALLS_H

#include "Launch.h"
#include "Timeline.h"

#include <optional>
#include <string>

namespace klsim {

struct Dim3 {
  uint32_t x;
  uint32_t y;
  uint32_t z;

  operator Dims() const { return {x, y, z}; }
};

struct Wrapper;
struct LaunchConfig;
struct Event;

/// A `cudaStream_t`, typed so that the trace can name it.
struct StreamHandle;

/// What the runtime keeps for each host thread.
struct HostThread {
  unsigned device = 0;
  Status lastError = Status::Success;
  /// Where host code that we compiled makes this call from, and the next.
  const Site *site = nullptr;
  const Site *nextSite = nullptr;
  /// While tracing: what a launch shows in place of its raw arguments.
  std::string *traceDetail = nullptr;

  static HostThread &get();
};

const Settings &getSettings();

/// Finds the stream, and does `work` on it unless its device has faulted.
Status onStream(StreamHandle *handle,
                const std::function<Status(Stream &)> &work);

/// A piece of work that the call in progress enqueues.
Work describeCall(const char *name, std::function<Status(const Work &)> run);

// Registration: Registry.cpp

struct Registered {
  const Image *image;
  const KernelInfo *kernel;
  const Chip *chip;
  OptIns optIns;
};

const Image *registerImage(const Wrapper *wrapper);
void registerFunction(const Image *image, const void *key, const char *,
                      const char *name);
void registerVariable(const Image *image, const void *shadow, const char *,
                      const char *name);
void unregisterImage(const Image *image);
/// The kernel as it is set up on the current device.
std::optional<Registered> findKernel(const void *key);
const Variable *findVariable(const void *shadow);
Status getKernel(const void **kernel, const void *key);
Status getFunctionAttributes(size_t *staticSharedBytes, const void *key);
Status getHIPFunctionAttributes(size_t *attributes, const void *key);
Status setFunctionAttribute(const void *key, int attribute, int value);

/// That of the image which was registered last.
const Chip &getCurrentChip();

// DeviceCalls.cpp

Status getDeviceCount(int *count);
Status getDevice(int *number);
Status setDevice(int number);
Status getCUDAAttribute(int *value, int attribute, int device);
Status getHIPAttribute(int *value, int attribute, int device);
Status enablePeerAccess(int peer, unsigned);

// LaunchCalls.cpp

Status launchKernel(const void *key, Dim3 grid, Dim3 block, void **arguments,
                    size_t sharedBytes, StreamHandle *stream);
Status launchCooperative(const void *key, Dim3 grid, Dim3 block,
                         void **arguments, size_t sharedBytes,
                         StreamHandle *stream);
Status launchExtended(const LaunchConfig *config, const void *key,
                      void **arguments);
Status launchExtendedOnHIP(const LaunchConfig *config, const void *key,
                           void **arguments);
Status pushConfiguration(Dim3 grid, Dim3 block, size_t sharedBytes,
                         StreamHandle *stream);
Status popConfiguration(Dim3 *grid, Dim3 *block, size_t *sharedBytes,
                        StreamHandle **stream);
Status setUpArgument(const char *value, size_t bytes, size_t offset);
Status launchConfigured(const void *key);
Status getOccupancy(int *blocks, const void *key, int threads,
                    size_t sharedBytes);

// MemoryCalls.cpp

Status allocate(void **memory, size_t bytes);
Status allocateOnStream(void **memory, size_t bytes, StreamHandle *stream);
Status allocateHostShared(void **memory, size_t bytes);
Status registerHostMemory(void *memory, size_t bytes, unsigned);
Status getDevicePointer(void **mapped, void *memory, unsigned);
Status release(void *memory);
Status releaseOnStream(void *memory, StreamHandle *stream);
Status copyRowsOnStream(char *target, size_t targetPitch, const char *source,
                        size_t sourcePitch, size_t bytes, size_t rows, int,
                        StreamHandle *stream);
Status copy(void *target, const void *source, size_t bytes, int);
Status copyOnStream(void *target, const void *source, size_t bytes, int,
                    StreamHandle *stream);
Status fill(void *target, int byte, size_t bytes);
Status fillOnStream(void *target, int byte, size_t bytes, StreamHandle *stream);
Status getPointerAttributes(int *attributes, const void *address);
Status getSymbolAddress(void **address, const void *shadow);
Status copyToSymbol(const void *shadow, const void *source, size_t bytes,
                    size_t offset, int);
Status copyFromSymbol(void *target, const void *shadow, size_t bytes,
                      size_t offset, int);

// StreamCalls.cpp

Status createStream(StreamHandle **stream, unsigned flags);
Status destroyStream(StreamHandle *stream);
Status synchronizeStream(StreamHandle *stream);
Status queryStream(StreamHandle *stream);
Status synchronizeDevice();
Status launchHostFunction(StreamHandle *stream, void (*function)(void *),
                          void *data);
Status createEvent(Event **event, unsigned flags);
Status destroyEvent(Event *event);
Status recordEvent(Event *event, StreamHandle *stream);
Status waitForEvent(StreamHandle *stream, Event *event, unsigned);
Status synchronizeEvent(Event *event);
Status queryEvent(Event *event);
Status getElapsedTime(float *milliseconds, Event *start, Event *end);

// GraphCalls.cpp

struct Graph;
using Replay = std::function<Status(StreamHandle *)>;

/// While a stream is capturing, launches, copies and fills go to `capture`.
bool isCapturing(StreamHandle *stream);
bool isAnyCapturing();
Status capture(StreamHandle *stream, std::string_view kind, Replay replay,
               const Dims &cluster = {});

Status getCaptureStatus(StreamHandle *stream, int *status);
Status beginCapture(StreamHandle *stream, int);
Status endCapture(StreamHandle *stream, Graph **graph);
Status instantiateGraph(Graph **executable, const Graph *graph, uint64_t);
Status updateGraph(Graph *executable, const Graph *graph);
Status launchGraph(const Graph *executable, StreamHandle *stream);
Status destroyGraph(Graph *graph);

// How the trace names things, the same in every run.

std::string describeStream(StreamHandle *stream);
std::string describeEvent(Event *event);
std::string describePointer(const void *address);

} // namespace klsim

#endif
