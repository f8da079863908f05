#ifndef KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_STACKNOTICE_H
#define KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_STACKNOTICE_H

#include <cstddef>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace klsim {

/// While it exists, AddressSanitizer takes this thread to be on another stack.
class StackNotice {
public:
  StackNotice(const void *bottom, size_t bytes) : bottom(bottom), bytes(bytes) {
    swap();
  }
  StackNotice(const StackNotice &) = delete;
  StackNotice &operator=(const StackNotice &) = delete;
  ~StackNotice() { swap(); }

private:
  void swap() {
#ifdef __SANITIZE_ADDRESS__
    void *frames = nullptr;
    __sanitizer_start_switch_fiber(&frames, bottom, bytes);
    __sanitizer_finish_switch_fiber(frames, &bottom, &bytes);
#endif
  }

  [[maybe_unused]] const void *bottom;
  [[maybe_unused]] size_t bytes;
};

} // namespace klsim

#endif
