// Decides where a program runs.

#ifndef KERNELLAUNCH_EXECUTION_DEVICES_H
#define KERNELLAUNCH_EXECUTION_DEVICES_H

#include "KernelLaunch/Compiler/Compiler.h"
#include "llvm/Support/Error.h"

namespace mlir::kl {

struct Placement {
  Executor executor;
  const Chip *chip;
  /// libcudart or libamdhip64, for a GPU.
  std::string runtimeLibrary;
  /// Why the simulator was chosen, if it was not asked for.
  std::string reason;
};

/// The chip of the first GPU of `target`'s vendor, or of either if that is
/// null. Null if there is none.
const Chip *findGPU(const Chip *target);

/// Takes a GPU that can run `target` if there is one, and else the simulator.
/// `executor` and `target` are the user's wishes, and either may be absent.
llvm::Expected<Placement> choosePlacement(std::optional<Executor> executor,
                                          const Chip *target);

/// Finishes what a loaded program has left running. The simulator needs no
/// call.
llvm::Error waitForGPU(const Placement &placement);

} // namespace mlir::kl

#endif
