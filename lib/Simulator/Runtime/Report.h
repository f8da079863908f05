// What the simulator says when a check fails.

#ifndef KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_REPORT_H
#define KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_REPORT_H

#include "KernelLaunch/Simulator/DeviceABI.h"
#include "KernelLaunch/Simulator/Supervisor.h"

#include <sstream>
#include <string>

namespace klsim {

template <typename... Parts>
std::string concat(const Parts &...parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// "1 byte", "2 bytes"
std::string countBytes(uint64_t count);

/// "file:line:column", or "an unknown place" for null.
std::string describe(const Site *site);

/// "(4, 2, 1)"
std::string describe(const Dims &dims);

/// "read", "write" or "atomic update".
std::string_view describeAccess(uint32_t flags);

/// "kernel 'k', block (1, 0, 0), thread (2, 0, 0)"
std::string describeThread(const char *kernel, const Dims &block,
                           const Dims &thread);

/// "byte 8 of <object>", "4 bytes past the end of <object>", and the like.
std::string describeOffset(int64_t offset, uint64_t size,
                           std::string_view object);

/// Writes an error with its details on standard error, after all earlier
/// output.
void print(const Site *site, std::string_view headline,
           std::initializer_list<std::string> details);

/// Prints, and ends the process with status 1. While findings are kept, it
/// abandons the launch, or else the nearest `failIfReported`.
[[noreturn]] void report(const Site *site, std::string_view headline,
                         std::initializer_list<std::string> details);

/// Keeps the first finding in place of printing it, until this is given null.
void keepFindings(void (*leaveHostCode)());
std::optional<Finding> takeFinding();
[[noreturn]] void leaveHostCode();

struct Abandoned {};

template <typename Action>
Status failIfReported(Action action) {
  try {
    return action();
  } catch (const Abandoned &) {
    return Status::LaunchFailure;
  }
}

/// Kernels' output waits for the host to wait, as on hardware.
void bufferDeviceOutput(std::string_view text);
void flushDeviceOutput();

} // namespace klsim

#endif
