// Uses the simulator as a C++ test suite would, through either vendor's header.

#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>
#define GPU(name) hip##name
#define VENDOR(cuda, hip) hip
#else
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
#define VENDOR(cuda, hip) cuda
#endif

#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#define EXPECT(actual, expected) expect(actual, expected, __LINE__)
#define OK(call) EXPECT(call, GPU(Success))

using Stream = GPU(Stream_t);
using Event = GPU(Event_t);

extern "C" {
void nothing();
void bounded();
void trap();
void increment(int *words);
void raiseFlag(int *flag);
void awaitFlag(int *flag);
void countThreads(int *total);
}

static void expect(long actual, long expected, int line) {
  if (actual == expected)
    return;
  std::fprintf(stderr, "line %d: %ld, not %ld\n", line, actual, expected);
  std::_Exit(2);
}

template <typename Kernel>
static const void *key(Kernel *kernel) {
  return reinterpret_cast<const void *>(kernel);
}

static int launch(void (*kernel)(), dim3 grid, dim3 block, size_t shared = 0) {
  return GPU(LaunchKernel)(key(kernel), grid, block, nullptr, shared, nullptr);
}

static int launch(void (*kernel)(int *), int *words, Stream stream = nullptr,
                  dim3 grid = 1, dim3 block = 1) {
  void *arguments[] = {static_cast<void *>(&words)};
  return GPU(LaunchKernel)(key(kernel), grid, block, arguments, 0, stream);
}

static int *deviceWord() {
  void *word = nullptr;
  OK(GPU(Malloc)(&word, sizeof(int)));
  OK(GPU(Memset)(word, 0, sizeof(int)));
  return static_cast<int *>(word);
}

static int *pinnedWord() {
  void *word = nullptr;
  OK(VENDOR(cudaHostAlloc, hipHostMalloc)(&word, sizeof(int), 0));
  *static_cast<int *>(word) = 0;
  return static_cast<int *>(word);
}

static int fetch(const int *word) {
  int value = -1;
  OK(GPU(Memcpy)(&value, word, sizeof(int), GPU(MemcpyDeviceToHost)));
  return value;
}

static Stream newStream(unsigned flags = GPU(StreamDefault)) {
  Stream stream = nullptr;
  OK(GPU(StreamCreateWithFlags)(&stream, flags));
  return stream;
}

static Event record(Stream stream) {
  Event event = nullptr;
  OK(GPU(EventCreate)(&event));
  OK(GPU(EventRecord)(event, stream));
  return event;
}

static void setFromHost(int *flag) {
  __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
}

// CHECK-LABEL: launchLimits:
// CHECK-NEXT: silent
extern "C" void launchLimits() {
  OK(launch(nothing, 1, 1024));
  EXPECT(launch(nothing, 1, 1025), GPU(ErrorInvalidConfiguration));
  EXPECT(launch(nothing, 1, {32, 33}), GPU(ErrorInvalidConfiguration));
  EXPECT(launch(nothing, 0, 1), GPU(ErrorInvalidConfiguration));
  EXPECT(launch(nothing, 1, {1, 1, 65}),
         VENDOR(cudaErrorInvalidConfiguration, hipSuccess));
  EXPECT(launch(nothing, {1, 65536}, 1),
         VENDOR(cudaErrorInvalidConfiguration, hipSuccess));
  OK(launch(bounded, 1, 128));
  EXPECT(launch(bounded, 1, 129),
         VENDOR(cudaErrorInvalidValue, hipErrorLaunchFailure));
  OK(GPU(DeviceSynchronize)());
}

// CHECK-LABEL: staticSharedBytes:
// CHECK-NEXT: silent
extern "C" void staticSharedBytes() {
  GPU(FuncAttributes) attributes = {};
  attributes.sharedSizeBytes = 1;
  OK(GPU(FuncGetAttributes)(&attributes, key(nothing)));
  EXPECT(attributes.sharedSizeBytes, 0U);
}

// CHECK-LABEL: managedIsNotThePools:
// CHECK-NEXT: silent
extern "C" void managedIsNotThePools() {
  void *memory = nullptr;
  OK(GPU(MallocManaged)(&memory, 4));
  EXPECT(GPU(FreeAsync)(memory, nullptr), GPU(ErrorInvalidValue));
  OK(GPU(Free)(memory));
}

// CHECK-LABEL: sharedLimits:
// CHECK-NEXT: silent
extern "C" void sharedLimits() {
  constexpr int usual = VENDOR(48, 64) << 10;
  constexpr int most = VENDOR(227, 64) << 10;
  auto optIn = [](int bytes) {
    return GPU(FuncSetAttribute)(
        key(nothing), GPU(FuncAttributeMaxDynamicSharedMemorySize), bytes);
  };
  OK(launch(nothing, 1, 1, usual));
  EXPECT(launch(nothing, 1, 1, usual + 1), GPU(ErrorInvalidValue));
  EXPECT(optIn(most + 1), GPU(ErrorInvalidValue));
  OK(optIn(most));
  OK(launch(nothing, 1, 1, most));
  EXPECT(launch(bounded, 1, 1, usual + 1), GPU(ErrorInvalidValue));
  OK(GPU(DeviceSynchronize)());
}

// CHECK-LABEL: cooperativeLimit:
// CHECK-NEXT: silent
extern "C" void cooperativeLimit() {
  constexpr size_t shared = 48 << 10;
  int each = 0;
  int processors = 0;
  OK(GPU(OccupancyMaxActiveBlocksPerMultiprocessor)(&each, key(nothing), 32,
                                                    shared));
  EXPECT(each, VENDOR(4, 1));
  OK(GPU(DeviceGetAttribute)(&processors,
                             VENDOR(cudaDevAttrMultiProcessorCount,
                                    hipDeviceAttributeMultiprocessorCount),
                             0));
  auto cooperate = [](unsigned blocks) {
    return GPU(LaunchCooperativeKernel)(key(nothing), blocks, 32, nullptr,
                                        shared, nullptr);
  };
  OK(cooperate(each * processors));
  EXPECT(cooperate((each * processors) + 1),
         GPU(ErrorCooperativeLaunchTooLarge));
  OK(GPU(DeviceSynchronize)());
}

// CHECK-LABEL: lastError:
// CHECK-NEXT: silent
extern "C" void lastError() {
  void *memory = nullptr;
  EXPECT(GPU(Malloc)(&memory, size_t(1) << 60), GPU(ErrorMemoryAllocation));
  OK(launch(nothing, 1, 1));
  std::thread([] { OK(GPU(GetLastError)()); }).join();
  EXPECT(GPU(PeekAtLastError)(), GPU(ErrorMemoryAllocation));
  EXPECT(GPU(GetLastError)(), GPU(ErrorMemoryAllocation));
  OK(GPU(GetLastError)());
  EXPECT(launch(lastError, 1, 1), GPU(ErrorInvalidDeviceFunction));
}

// CHECK-LABEL: faultSticks:
// CHECK-NEXT: {{.*}}error: {{.*}}trap{{.*}}
extern "C" void faultSticks() {
  int *flag = pinnedWord();
  OK(launch(awaitFlag, flag));
  OK(launch(trap, 1, 1));
  setFromHost(flag);
  EXPECT(GPU(DeviceSynchronize)(), GPU(ErrorLaunchFailure));
  EXPECT(launch(nothing, 1, 1), GPU(ErrorLaunchFailure));
  // As a program would. A failed expectation exits with 2.
  std::exit(1);
}

// The kernel cannot end until the host, after the launch, lets it.
// CHECK-LABEL: launchReturnsAtOnce:
// CHECK-NEXT: silent
extern "C" void launchReturnsAtOnce() {
  int *flag = pinnedWord();
  Stream stream = newStream();
  Event start = record(stream);
  OK(launch(awaitFlag, flag, stream));
  Event end = record(stream);
  OK(GPU(EventSynchronize)(start));
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  float elapsed = -1;
  EXPECT(GPU(StreamQuery)(stream), GPU(ErrorNotReady));
  EXPECT(GPU(EventQuery)(end), GPU(ErrorNotReady));
  EXPECT(GPU(EventElapsedTime)(&elapsed, start, end), GPU(ErrorNotReady));
  setFromHost(flag);
  OK(GPU(EventSynchronize)(end));
  OK(GPU(StreamQuery)(stream));
  OK(GPU(EventElapsedTime)(&elapsed, start, end));
  EXPECT(elapsed > 0, true);
}

// CHECK-LABEL: runsWithNoWait:
// CHECK-NEXT: silent
extern "C" void runsWithNoWait() {
  int *flag = pinnedWord();
  OK(launch(raiseFlag, flag));
  while (__atomic_load_n(flag, __ATOMIC_ACQUIRE) == 0)
    std::this_thread::yield();
  OK(GPU(DeviceSynchronize)());
}

// CHECK-LABEL: streamOvertakesAnother:
// CHECK-NEXT: silent
extern "C" void streamOvertakesAnother() {
  int *flag = pinnedWord();
  int *count = pinnedWord();
  Stream held = newStream();
  Stream behind = newStream();
  Stream apart = newStream();
  OK(launch(awaitFlag, flag, held));
  OK(GPU(StreamWaitEvent)(behind, record(held), 0));
  OK(launch(increment, count, apart));
  OK(GPU(StreamSynchronize)(apart));
  OK(launch(increment, count, behind));
  EXPECT(GPU(StreamQuery)(behind), GPU(ErrorNotReady));
  setFromHost(flag);
  OK(GPU(StreamSynchronize)(behind));
  EXPECT(*count, 2);
}

// CHECK-LABEL: kernelsWaitForEachOther:
// CHECK-NEXT: silent
extern "C" void kernelsWaitForEachOther() {
  int *ping = deviceWord();
  int *pong = deviceWord();
  Stream first = newStream();
  Stream second = newStream();
  OK(launch(awaitFlag, ping, second));
  OK(launch(raiseFlag, ping, first));
  OK(launch(awaitFlag, pong, first));
  OK(launch(raiseFlag, pong, second));
  OK(GPU(StreamSynchronize)(first));
  EXPECT(fetch(pong), 1);
}

// CHECK-LABEL: hostFunctionInOrder:
// CHECK-NEXT: silent
extern "C" void hostFunctionInOrder() {
  int *count = pinnedWord();
  Stream stream = newStream();
  OK(launch(increment, count, stream));
  OK(GPU(LaunchHostFunc)(
      stream, [](void *word) { *static_cast<int *>(word) *= 10; }, count));
  OK(launch(increment, count, stream));
  OK(GPU(StreamSynchronize)(stream));
  EXPECT(*count, 11);
}

// CHECK-LABEL: queryOrdersStreams:
// CHECK-NEXT: silent
extern "C" void queryOrdersStreams() {
  int *count = deviceWord();
  Stream first = newStream();
  OK(launch(increment, count, first));
  while (GPU(StreamQuery)(first) == GPU(ErrorNotReady))
    std::this_thread::yield();
  OK(launch(increment, count, newStream()));
  EXPECT(fetch(count), 2);
}

// CHECK-LABEL: nonBlockingAfterWait:
// CHECK-NEXT: silent
extern "C" void nonBlockingAfterWait() {
  int *count = deviceWord();
  OK(GPU(DeviceSynchronize)());
  OK(launch(increment, count, newStream(GPU(StreamNonBlocking))));
  OK(GPU(DeviceSynchronize)());
  EXPECT(fetch(count), 1);
}

// The stream is made only after the default stream's work is under way.
// CHECK-LABEL: nonBlockingWithNoWait:
// CHECK-NEXT: <load>: error: race between streams
// CHECK-NEXT: read by kernel 'increment', {{.*}} on stream #1
// CHECK-NEXT: is not ordered after the write at <store> {{.*}}default stream
extern "C" void nonBlockingWithNoWait() {
  int *count = deviceWord();
  OK(GPU(DeviceSynchronize)());
  OK(launch(increment, count));
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  OK(launch(increment, count, newStream(GPU(StreamNonBlocking))));
  OK(GPU(DeviceSynchronize)());
}

// CHECK-LABEL: twoDevices:
// CHECK-NEXT: silent
extern "C" void twoDevices() {
  int number = -1;
  OK(GPU(GetDeviceCount)(&number));
  EXPECT(number, 2);
  EXPECT(GPU(SetDevice)(2), GPU(ErrorInvalidDevice));
  int *flag = pinnedWord();
  Stream ofFirst = newStream();
  OK(launch(awaitFlag, flag));

  OK(GPU(SetDevice)(1));
  std::thread([&] { OK(GPU(GetDevice)(&number)); }).join();
  EXPECT(number, 0);
  int *count = deviceWord();
  EXPECT(launch(increment, count, ofFirst) == GPU(Success), false);
  OK(launch(increment, count));
  // The first device is still busy.
  OK(GPU(DeviceSynchronize)());
  EXPECT(fetch(count), 1);
  OK(GPU(Free)(count));
  setFromHost(flag);
}

static void incrementOnOtherDevice(bool isPeer) {
  int *count = deviceWord();
  OK(GPU(DeviceSynchronize)());
  OK(GPU(SetDevice)(1));
  if (isPeer)
    OK(GPU(DeviceEnablePeerAccess)(0, 0));
  OK(launch(increment, count));
  EXPECT(fetch(count), 1);
}

// CHECK-LABEL: peerAccess:
// CHECK-NEXT: silent
extern "C" void peerAccess() { incrementOnOtherDevice(true); }

// CHECK-LABEL: noPeerAccess:
// CHECK-NEXT: <load>: error: access to another device's memory
// CHECK-NEXT: read of 4 bytes by kernel 'increment', {{.*}}
// CHECK-NEXT: at byte 0 of buffer #1 (4 bytes), on device 0
extern "C" void noPeerAccess() { incrementOnOtherDevice(false); }

// CHECK-LABEL: manyHostThreads:
// CHECK-NEXT: silent
extern "C" void manyHostThreads() {
  constexpr int rounds = 50;
  int *total = deviceWord();
  std::vector<std::thread> threads(8);
  std::generate(threads.begin(), threads.end(), [=] {
    return std::thread([=] {
      for (int round = 0; round < rounds; ++round) {
        int *count = deviceWord();
        Stream stream = newStream();
        OK(launch(increment, count, stream));
        OK(launch(countThreads, total, stream, 2, 2));
        OK(GPU(StreamDestroy)(stream));
        EXPECT(fetch(count), 1);
        OK(GPU(Free)(count));
      }
    });
  });
  for (std::thread &thread : threads)
    thread.join();
  EXPECT(fetch(total), 8L * rounds * 4);
}

// All blocks at once would need more than a gigabyte.
// CHECK-LABEL: hugeGridInLittleMemory:
// CHECK-NEXT: silent
extern "C" void hugeGridInLittleMemory() {
  constexpr int blocks = 40000;
  constexpr long mostKiB = 200 << 10;
  int *total = deviceWord();
  OK(launch(countThreads, total, nullptr, blocks, 2));
  EXPECT(fetch(total), 2L * blocks);
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  EXPECT(std::max(usage.ru_maxrss, mostKiB), mostKiB);
}

// CHECK-LABEL: freeOfInnerPointer:
// CHECK-NEXT: error: free of what was not allocated
// CHECK-NEXT: at byte 1 of buffer #1 (4 bytes)
extern "C" void freeOfInnerPointer() {
  OK(GPU(Free)(reinterpret_cast<char *>(deviceWord()) + 1));
}

// CHECK-LABEL: nullPointer:
// CHECK-NEXT: <load>: error: null pointer on the device
extern "C" void nullPointer() {
  OK(launch(increment, nullptr));
  OK(GPU(DeviceSynchronize)());
}

// CHECK-LABEL: registeredMemory:
// CHECK-NEXT: silent
extern "C" void registeredMemory() {
  int count = 4;
  OK(GPU(HostRegister)(&count, sizeof(count), 0));
  OK(launch(increment, &count));
  OK(GPU(DeviceSynchronize)());
  OK(GPU(HostUnregister)(&count));
  EXPECT(count, 5);
}
