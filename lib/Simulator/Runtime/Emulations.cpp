// The emulations that belong to no vendor, and the index of all.

#include "Emulations.h"

#include <unordered_map>

using namespace mlir::kl;
using namespace klsim;

static std::span<const Emulation> getCommonEmulations() {
  static const Emulation all[] = {
      emulate(
          "llvm.trap", Needs::Nothing,
          +[]() -> Word {
            fault(Status::LaunchFailure,
                  "a thread trapped, or failed an assertion");
          }),
      // The retargeting adds calls to these three.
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
    for (auto group : {getCommonEmulations(), getPTXEmulations(),
                       getAMDEmulations(), getPrintfEmulations()})
      for (const Emulation &emulation : group)
        byName[emulation.name] = &emulation;
    return byName;
  }();
  auto found = index.find(name);
  return found == index.end() ? nullptr : found->second;
}
