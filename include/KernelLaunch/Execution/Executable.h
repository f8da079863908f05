// A program that is called from outside IR. It keeps its source, so it can make
// the code for the GPU or for the simulator when a call first needs it.

#ifndef KERNELLAUNCH_EXECUTION_EXECUTABLE_H
#define KERNELLAUNCH_EXECUTION_EXECUTABLE_H

#include "KernelLaunch/Compiler/Compiler.h"
#include "KernelLaunch/Execution/Reporting.h"

#include <atomic>
#include <mutex>

namespace mlir::kl {

class LoadedProgram;

/// All that an executable is made from.
struct Recipe {
  std::string source;
  std::string sourceName;
  std::vector<std::string> targets;
  KlDevice device = KlAnyDevice;
  std::vector<std::string> deviceLibraries;
  std::vector<std::string> hostLibraries;
  bool hasLineTables = false;
  bool hasChecks = true;
  bool optimizes = true;
  Floats floats = Floats::Exact;
  bool usesCache = true;
  /// What an earlier compile made for the GPU, or empty.
  std::string gpuObject;
};

/// The functions of the C API say what these do. Any thread may call any.
class Executable {
public:
  static std::unique_ptr<Executable> create(Recipe recipe,
                                            const KlCallbacks &callbacks);
  ~Executable();

  ArrayRef<Signature> getEntries() const { return entries; }
  const std::string &getTargets() const { return targets; }

  KlStatus emit(Output output, const KlCallbacks &callbacks) const;
  KlStatus getResources(size_t entry, KlResources &resources,
                        const KlCallbacks &callbacks);
  KlStatus call(size_t entry, const KlLaunch &launch,
                ArrayRef<KlValue> arguments, const KlCallbacks &callbacks);

  std::string serialize();
  static std::unique_ptr<Executable> deserialize(StringRef bytes,
                                                 const KlCallbacks &callbacks);

private:
  class Call;
  class Parsed;

  explicit Executable(Recipe recipe);

  LogicalResult chooseChips(MLIRContext *context);
  /// Whether a GPU here can run the code.
  bool hasGPU() const;
  Executor chooseFirstExecutor(bool hasOwnTargets) const;

  // These need `mutex`.
  bool isBuilt(Executor executor) const;
  LogicalResult build(Executor executor, ModuleOp module);
  LogicalResult ensureBuilt(Executor executor, const KlCallbacks &callbacks);

  /// Builds, links and starts the program unless that is done.
  KlStatus load(Executor executor, const KlCallbacks &callbacks);

  Recipe recipe;
  CompileOptions options;
  std::string targets;
  std::vector<Signature> entries;
  mutable std::atomic<std::optional<bool>> foundGPU;

  std::mutex mutex;
  std::vector<std::string> simulatorObjects;
  std::vector<KlResources> resources;
  /// Owned, by executor.
  std::array<std::atomic<LoadedProgram *>, 2> loaded = {};
};

void release(KlAllocation *allocation);

} // namespace mlir::kl

#endif
