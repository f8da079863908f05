// Checks on the loads and stores of host code that we compiled.

#ifndef KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_HOSTCHECKS_H
#define KERNELLAUNCH_LIB_SIMULATOR_RUNTIME_HOSTCHECKS_H

#include "Timeline.h"

namespace klsim {

/// Notes a copy into ordinary host memory, which the host must wait for.
void expectHostWait(const char *start, size_t bytes, uint32_t serial);

/// For a copy out of ordinary host memory that is about to join `stream`.
void checkCopySource(const char *start, size_t bytes, const Site *site,
                     Stream &stream);

void checkHostAccess(const char *address, size_t bytes, const Site *site);

} // namespace klsim

#endif
