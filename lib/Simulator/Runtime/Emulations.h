#ifndef KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_EMULATIONS_H
#define KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_EMULATIONS_H

#include "Scheduler.h"

#include <bit>
#include <span>

namespace klsim {

/// What emulations take and return.
using Word = uint64_t;

template <typename... Words>
Emulation emulate(std::string_view name, Needs needs,
                  Word (*function)(Words...)) {
  static_assert((std::is_same_v<Words, Word> && ...));
  return {name, reinterpret_cast<void *>(function), needs};
}

template <typename Pointee>
Pointee *toPointer(Word address) {
  return std::bit_cast<Pointee *>(address);
}

inline Word makePair(Word first, Word second) {
  return (first & UINT32_MAX) | (second << 32);
}

/// Tells the checks that this thread ran a fence, or a barrier with `lanes`.
void noteFence();
Word noteWarpSync(Word lanes);

std::span<const Emulation> getPTXEmulations();
std::span<const Emulation> getAMDEmulations();
std::span<const Emulation> getAsyncCopyEmulations();
std::span<const Emulation> getPrintfEmulations();

} // namespace klsim

#endif
