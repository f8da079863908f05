#ifndef KERNELLAUNCH_LIB_EXECUTION_LOADEDPROGRAM_H
#define KERNELLAUNCH_LIB_EXECUTION_LOADEDPROGRAM_H

#include "HostFailures.h"
#include "KernelLaunch/Execution/Reporting.h"
#include "KernelLaunch/Simulator/Supervisor.h"
#include "Runtime.h"
#include "Thunks.h"

namespace mlir::kl {

/// An executable's program for one executor, ready to call.
class LoadedProgram {
public:
  LoadedProgram(std::unique_ptr<Program> program, const Placement &placement,
                size_t entryCount, bool hasChecks);
  ~LoadedProgram();

  /// Registers the images.
  KlStatus start(const KlCallbacks &callbacks);

  /// Runs `code`, which calls the program or its runtime, and reports its
  /// failure at `place` if it has none of its own. On the simulator, kernels
  /// may use `loans`, and all work is done on return.
  KlStatus run(function_ref<void()> code, const KlCallbacks &callbacks,
               const SourcePlace &place = {},
               std::vector<klsim::Loan> loans = {}) const;

  const Runtime runtime;
  const bool isSimulated;
  /// Whether kernels on the GPU can use any host memory.
  const bool reachesHostMemory;
  std::vector<Thunk> thunks;

private:
  std::unique_ptr<Program> program;
  bool hasChecks;
};

} // namespace mlir::kl

#endif
