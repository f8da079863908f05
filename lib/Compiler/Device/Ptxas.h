// Runs NVIDIA's assembler.

#ifndef KERNELLAUNCH_LIB_COMPILER_DEVICE_PTXAS_H
#define KERNELLAUNCH_LIB_COMPILER_DEVICE_PTXAS_H

#include "KernelLaunch/Compiler/Options.h"
#include "Support/Subprocess.h"

namespace mlir::kl {

/// One run. For a small shard, ptxas takes longer to start than to assemble, so
/// it starts before its PTX exists and then waits.
class Ptxas {
public:
  /// With `keepsLog`, `getLog` will have each kernel's resources.
  /// `meanwhile` is called between passing the PTX and waiting.
  Ptxas(StringRef program, const Chip &chip, const CompileOptions &options,
        bool keepsLog, function_ref<void()> meanwhile);

  /// Returns the cubin, and reports problems at their kernel in `shard`.
  FailureOr<std::string> assemble(StringRef ptx, Operation *shard);

  const std::string &getLog() const { return log; }

  /// The newest PTX version that `program` takes, if its CUDA release is 12.
  static std::optional<unsigned> askNewestPTX(StringRef program);

private:
  SmallVector<StringRef> getCommand(StringRef from, StringRef to) const;
  llvm::Expected<std::string> run(StringRef ptx);

  StringRef program;
  const Chip &chip;
  const CompileOptions &options;
  bool keepsLog;
  function_ref<void()> meanwhile;
  std::string log;
  PendingFile input;
  OpenFile output = OpenFile::inMemory();
  std::optional<Subprocess> early;
};

} // namespace mlir::kl

#endif
