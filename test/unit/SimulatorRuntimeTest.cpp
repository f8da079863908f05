// Drives the runtime as host code does, with kernels written in C++.

#include "KernelLaunch/Simulator/DeviceABI.h"
#include "KernelLaunch/Simulator/Runtime.h"

#include <gtest/gtest.h>

#include <atomic>

using namespace klsim;

namespace {
struct Dim3 {
  uint32_t x = 1;
  uint32_t y = 1;
  uint32_t z = 1;
};

template <typename Result = Status, typename... Arguments>
Result call(std::string_view name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(findSymbol(name))(
      arguments...);
}

void synchronizeBlock() {
  reinterpret_cast<uint64_t (*)(uint64_t)>(
      findEmulation("llvm.nvvm.barrier.cta.sync.all")->function)(0);
}

/// Each thread adds its block's number, once the whole block has counted
/// itself.
void countThreads(ThreadState *state, const char *parameters) {
  auto *arrived = reinterpret_cast<uint32_t *>(state->shared);
  if (state->registers[ThreadId] == 0)
    *arrived = 0;
  synchronizeBlock();
  ++*arrived;
  synchronizeBlock();
  **reinterpret_cast<std::atomic<uint64_t> *const *>(parameters) +=
      uint64_t(*arrived) * state->registers[BlockId];
}

struct SimulatorRuntime : testing::Test {
  void SetUp() override {
    struct {
      uint32_t magic;
      uint32_t version;
      const Image *image;
    } wrapper = {0x466243B1, 1, &image};
    handle = call<void *>("__cudaRegisterFatBinary", &wrapper);
    call<void>("__cudaRegisterFunction", handle, &kernel, "count", "count");
  }

  void TearDown() override { call<void>("__cudaUnregisterFatBinary", handle); }

  Status launch(Dim3 grid, Dim3 block, size_t sharedBytes = 0,
                void *stream = nullptr) {
    std::atomic<uint64_t> *address = &total;
    void *arguments[] = {static_cast<void *>(&address)};
    return call("cudaLaunchKernel", &kernel, grid, block, +arguments,
                sharedBytes, stream);
  }

  Parameter parameter = {Parameter::Pointer, 0, 8};
  KernelInfo kernel = {.name = "count",
                       .run = countThreads,
                       .parameters = {&parameter, 1},
                       .needsFibers = 1,
                       .staticSharedBytes = 16,
                       .dynamicSharedOffset = 16,
                       .minThreads = 1,
                       .maxThreads = 512};
  Image image = {
      .magic = Image::currentMagic, .chip = "sm_90", .kernels = {&kernel, 1}};
  void *handle = nullptr;
  std::atomic<uint64_t> total = 0;
};
} // namespace

TEST_F(SimulatorRuntime, BarriersHoldEveryThreadOfEveryBlock) {
  ASSERT_EQ(launch({.x = 100}, {.x = 70}), Status::Success);
  ASSERT_EQ(call("cudaDeviceSynchronize"), Status::Success);
  EXPECT_EQ(total, 70 * 70 * (99 * 100 / 2));
}

TEST_F(SimulatorRuntime, RefusesWhatTheChipWould) {
  EXPECT_EQ(launch({.x = 0}, {}), Status::InvalidConfiguration);
  EXPECT_EQ(launch({.y = 65536}, {}), Status::InvalidConfiguration);
  EXPECT_EQ(launch({}, {.z = 65}), Status::InvalidConfiguration);
  EXPECT_EQ(launch({}, {.x = 513}), Status::InvalidValue);
  EXPECT_EQ(total, 0U);
}

TEST_F(SimulatorRuntime, LargeSharedMemoryNeedsTheOptIn) {
  constexpr int limit = (227 * 1024) - 16;
  EXPECT_EQ(launch({}, {}, (48 * 1024) - 16), Status::Success);
  EXPECT_EQ(launch({}, {}, (48 * 1024) - 15), Status::InvalidValue);
  EXPECT_EQ(call("cudaFuncSetAttribute", &kernel, 8, limit + 1),
            Status::InvalidValue);
  EXPECT_EQ(call("cudaFuncSetAttribute", &kernel, 8, limit), Status::Success);
  EXPECT_EQ(launch({}, {}, limit), Status::Success);
}

TEST_F(SimulatorRuntime, KnowsWhichHandlesAreAlive) {
  void *stream = nullptr;
  ASSERT_EQ(call("cudaStreamCreate", &stream), Status::Success);
  EXPECT_EQ(launch({}, {}, 0, stream), Status::Success);
  EXPECT_EQ(call("cudaStreamDestroy", stream), Status::Success);
  EXPECT_EQ(launch({}, {}, 0, stream), Status::InvalidHandle);
  call<void>("__cudaUnregisterFatBinary", handle);
  EXPECT_EQ(launch({}, {}), Status::InvalidDeviceFunction);
}

TEST(SimulatorSymbols, HIPHasNoEndOfRegistration) {
  EXPECT_NE(findSymbol("__cudaRegisterFatBinaryEnd"), nullptr);
  EXPECT_EQ(findSymbol("__hipRegisterFatBinaryEnd"), nullptr);
  EXPECT_EQ(findSymbol("printf"), nullptr);
}
