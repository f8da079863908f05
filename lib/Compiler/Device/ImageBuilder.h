#ifndef KERNELLAUNCH_LIB_COMPILER_DEVICE_IMAGEBUILDER_H
#define KERNELLAUNCH_LIB_COMPILER_DEVICE_IMAGEBUILDER_H

#include "Backend.h"
#include "KernelLaunch/Compiler/Blame.h"
#include "Support/Cache.h"
#include "llvm/Support/ThreadPool.h"

namespace mlir::kl {

struct Image {
  std::string symbol;
  std::string bytes;
};

/// Compiles shards on the context's other threads, while the thread that made
/// it works on host code.
class ImageBuilder {
public:
  /// Takes the contents of the `gpu.module`s of `module`, and leaves what host
  /// lowering reads of them: each kernel without its body.
  ImageBuilder(ModuleOp module, const Backend &backend,
               const CompileOptions &options, const std::optional<Cache> &cache,
               Output output = Output::Object);
  ImageBuilder(const ImageBuilder &) = delete;
  ImageBuilder &operator=(const ImageBuilder &) = delete;
  ~ImageBuilder();

  ArrayRef<std::string> getSymbols() const { return symbols; }

  /// Does the caller's own work on this thread, as the shards compile.
  void runBeside(function_ref<void()> work);

  /// Helps with the shards that are left, and returns the code of each for
  /// each chip.
  FailureOr<std::vector<DeviceCode>> finishCodes();

  /// As `finishCodes`, but links each shard's into its image.
  FailureOr<std::vector<Image>> finish();

private:
  struct Job {
    /// Holds the shard alone.
    OwningOpRef<ModuleOp> holder;
    const Chip *chip;
    /// Of its result in `codes`.
    size_t place;
    size_t opCount;
  };

  bool isLone() const;
  void drain(function_ref<void()> meanwhile = [] {});
  FailureOr<DeviceCode> compile(gpu::GPUModuleOp shard, const Chip &chip,
                                function_ref<void()> meanwhile);
  void noteProgress();

  const Backend &backend;
  const CompileOptions &options;
  const std::optional<Cache> &cache;
  Output output;
  ParallelDiagnosticHandler diagnostics;
  DiagnosticWatch warnings;
  std::mutex progressMutex;
  size_t doneJobs = 0;
  std::vector<std::string> symbols;
  std::vector<Job> jobs;
  std::vector<DeviceCode> codes;
  std::atomic<size_t> nextJob = 0;
  std::atomic<bool> hasFailed = false;
  std::optional<llvm::ThreadPoolTaskGroup> workers;
};

/// Erases what an `ImageBuilder` left of the `gpu.module`s.
inline void eraseOutlines(ModuleOp module) {
  for (auto outline :
       llvm::make_early_inc_range(module.getOps<gpu::GPUModuleOp>()))
    outline.erase();
}

} // namespace mlir::kl

#endif
