// Keeps a failure of compiled host code from ending the process.

#ifndef KERNELLAUNCH_LIB_EXECUTION_HOSTFAILURES_H
#define KERNELLAUNCH_LIB_EXECUTION_HOSTFAILURES_H

#include "KernelLaunch/Execution/Program.h"
#include "KernelLaunch/Execution/Signature.h"

namespace mlir::kl {

struct HostFailure {
  SourcePlace place;
  std::string message;
};

/// Stand-ins for `kl_on_error`, `abort` and `exit`, which leave the code.
ArrayRef<Program::Definition> getFailureHandlers();

/// Runs compiled code until it returns, calls one of those, or traps. It is
/// left without unwinding, so `code` must have nothing to destroy.
std::optional<HostFailure> runHostCode(function_ref<void()> code);

/// Leaves the running code for a reason that is reported elsewhere.
[[noreturn]] void leaveHostCode();

} // namespace mlir::kl

#endif
