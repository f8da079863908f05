#include "LoadedProgram.h"

#include "KernelLaunch/Execution/ForkGuard.h"

using namespace mlir;
using namespace mlir::kl;

LoadedProgram::LoadedProgram(std::unique_ptr<Program> linked,
                             const Placement &placement, size_t entryCount,
                             bool hasChecks)
    : runtime(placement),
      isSimulated(placement.executor == Executor::Simulator),
      reachesHostMemory(!isSimulated && runtime.reachesHostMemory()),
      program(std::move(linked)), hasChecks(hasChecks) {
  for (size_t entry = 0; entry < entryCount; ++entry)
    thunks.push_back(
        reinterpret_cast<Thunk>(program->lookup(getThunkName(entry))));
}

KlStatus LoadedProgram::start(const KlCallbacks &callbacks) {
  return run([&] { program->start(); }, callbacks);
}

LoadedProgram::~LoadedProgram() {
  ForkGuard guard;
  // HIP, unlike CUDA, would unload code that is still running.
  if (!isSimulated && runtime.vendor == Vendor::AMD)
    runtime.synchronizeDevice();
  // Each failure uses up one exit handler.
  for (bool isStopped = false; !isStopped;)
    run(
        [&] {
          program->stop();
          isStopped = true;
        },
        {});
  program.reset();
}

KlStatus LoadedProgram::run(function_ref<void()> code,
                            const KlCallbacks &callbacks,
                            const SourcePlace &place,
                            std::vector<klsim::Loan> loans) const {
  std::optional<HostFailure> failure;
  std::optional<klsim::Finding> finding;
  if (isSimulated) {
    ForkGuard guard;
    klsim::Supervisor supervisor(hasChecks, leaveHostCode);
    supervisor.lend(std::move(loans));
    failure = runHostCode(code);
    finding = supervisor.finish();
  } else {
    failure = runHostCode(code);
  }
  // Host code that fails after a finding fails because of it.
  if (finding)
    return reportError(
        callbacks, KlSimulatorError,
        finding->file.empty()
            ? place
            : SourcePlace{finding->file, finding->line, finding->column},
        finding->message);
  if (!failure)
    return KlSuccess;
  runtime.takeError(0);
  return reportError(callbacks, KlRuntimeError,
                     failure->place.file.empty() ? place : failure->place,
                     failure->message);
}
