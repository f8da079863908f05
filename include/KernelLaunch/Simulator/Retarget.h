// Turns device LLVM IR into code for the CPU.

#ifndef KERNELLAUNCH_SIMULATOR_RETARGET_H
#define KERNELLAUNCH_SIMULATOR_RETARGET_H

#include "KernelLaunch/Simulator/DeviceABI.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace klsim {

/// An instruction that the simulator cannot run.
struct Refusal {
  std::string what;
  std::string function;
  /// Empty and zero without line tables.
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
};

/// Rewrites `module`, unoptimised NVVM or AMDGPU IR for `chip`, to run on
/// `cpu`. Its one external definition is then the `Image` named `imageSymbol`.
std::optional<Refusal> retarget(llvm::Module &module, const Chip &chip,
                                const llvm::TargetMachine &cpu,
                                llvm::StringRef imageSymbol, bool hasChecks);

/// Makes host code tell the simulator what memory it touches, and from where it
/// calls the runtime.
void addHostChecks(llvm::Module &module);

} // namespace klsim

#endif
