// The emulations that belong to no vendor, and the index of all.

#include "Emulations.h"

#include "KernelChecker.h"

#include <unordered_map>

using namespace mlir::kl;
using namespace klsim;

void klsim::noteFence() {
  if (KernelChecker *checker = currentLaunch().checker)
    checker->noteFence(runningThread());
}

Word klsim::noteWarpSync(Word lanes) {
  if (KernelChecker *checker = currentLaunch().checker)
    checker->noteWarpSync(runningThread(), lanes);
  return 0;
}

static Word checkAccess(Word address, Word bytes, Word base, Word extent,
                        Word value) {
  if (KernelChecker *checker = currentLaunch().checker)
    checker->checkAccess(runningThread(), toPointer<char>(address), bytes,
                         toPointer<char>(base), extent, value);
  return 0;
}

static Word expectLanes(Word members, Word source) {
  if (KernelChecker *checker = currentLaunch().checker)
    checker->checkLanes(runningThread(), converge(members), members, source);
  return 0;
}

static Word allocate(Word bytes) {
  BufferPtr buffer =
      Heap::get().allocate(Buffer::Kind::Device, bytes,
                           currentLaunch().work->device, currentThread().site);
  return buffer ? std::bit_cast<Word>(buffer->start) : 0;
}

static Word release(Word address) {
  if (address == 0)
    return 0;
  BufferPtr buffer = Heap::get().find(toPointer<char>(address));
  if (!buffer || buffer->start != toPointer<char>(address) ||
      !buffer->isOwned() || buffer->isFreeRequested.exchange(true))
    fault(Status::LaunchFailure, "a thread frees what is not a live buffer");
  buffer->freedAt = currentThread().site;
  Heap::get().release(buffer, /*lingers=*/areChecksOn);
  return 0;
}

static std::span<const Emulation> getCommonEmulations() {
  static const Emulation all[] = {
      emulate(
          "llvm.trap", Needs::Nothing,
          +[]() -> Word {
            fault(Status::LaunchFailure,
                  "a thread trapped, or failed an assertion");
          }),
      emulate("malloc", Needs::Nothing, allocate),
      emulate("free", Needs::Nothing, release),
      emulate("__kl_expect_lanes", Needs::Convergence, expectLanes),
      // The retargeting adds calls to the rest.
      emulate("access", Needs::Fibers, checkAccess),
      emulate(
          "fence", Needs::Fibers,
          +[] {
            noteFence();
            return Word();
          }),
      emulate(
          "thread", Needs::Fibers,
          +[] { return std::bit_cast<Word>(&currentThread()); }),
      emulate(
          "converge", Needs::Convergence, +[] { return converge(0).lanes; }),
      emulate(
          "yield", Needs::Fibers, +[] {
            yield();
            return Word();
          })};
  return all;
}

const Emulation *klsim::findEmulation(std::string_view name) {
  static const auto index = [] {
    std::unordered_map<std::string_view, const Emulation *> byName;
    for (auto group :
         {getCommonEmulations(), getPTXEmulations(), getAMDEmulations(),
          getAsyncCopyEmulations(), getPrintfEmulations()})
      for (const Emulation &emulation : group)
        byName[emulation.name] = &emulation;
    return byName;
  }();
  auto found = index.find(name);
  return found == index.end() ? nullptr : found->second;
}
