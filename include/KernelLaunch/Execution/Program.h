#ifndef KERNELLAUNCH_EXECUTION_PROGRAM_H
#define KERNELLAUNCH_EXECUTION_PROGRAM_H

#include "KernelLaunch/Execution/Devices.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace mlir::kl {

/// A module, compiled and loaded into this process with its images registered.
/// Its runtime calls bind to its own placement, whatever else is loaded.
class Program {
public:
  /// Compiles, links and starts `module`, whose contents it consumes. Null
  /// after an error.
  static std::unique_ptr<Program> load(ModuleOp module,
                                       const Placement &placement,
                                       const CompileOptions &options,
                                       ArrayRef<std::string> libraries = {});

  using Definition = std::pair<StringRef, void *>;
  /// `symbol` is the undefined one that the error is about, or empty.
  using ErrorHandler = function_ref<void(StringRef symbol, const Twine &)>;

  /// Functions that `objects` define weakly or not at all come from
  /// `definitions`, `libraries`, the process, or MLIR's runner utilities.
  static std::unique_ptr<Program> link(ArrayRef<std::string> objects,
                                       const Placement &placement,
                                       ArrayRef<std::string> libraries,
                                       ArrayRef<Definition> definitions,
                                       ErrorHandler onError);
  /// Runs the constructors, which register the images.
  void start();
  /// Runs the exit handlers that have not run, as destruction does.
  void stop();
  ~Program();

  /// The address of a public host function, or null.
  void *lookup(StringRef name);

private:
  Program();

  std::unique_ptr<llvm::orc::LLJIT> jit;
  std::vector<void (*)()> exitHandlers;
};

/// Checks that `module` has a `@main` that takes nothing and returns nothing or
/// an `i32`, and makes it public.
LogicalResult prepareMain(ModuleOp module);

} // namespace mlir::kl

#endif
