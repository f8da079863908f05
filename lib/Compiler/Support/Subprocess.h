// Programs outside the process.

#ifndef KERNELLAUNCH_LIB_COMPILER_SUPPORT_SUBPROCESS_H
#define KERNELLAUNCH_LIB_COMPILER_SUPPORT_SUBPROCESS_H

#include "Files.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Program.h"

namespace mlir::kl {

/// A program that runs without a shell, and is killed unless it is finished.
class Subprocess {
public:
  /// The program gets `files` as descriptors 3 and up, and `variables` before
  /// the environment. `finish` reports a failure to start.
  explicit Subprocess(llvm::ArrayRef<llvm::StringRef> command,
                      llvm::ArrayRef<const OpenFile *> files = {},
                      llvm::ArrayRef<const char *> variables = {});
  Subprocess(const Subprocess &) = delete;
  ~Subprocess();

  /// Waits, and returns what it printed. If it fails, the error holds that.
  llvm::Expected<std::string> finish();

private:
  std::string name;
  OpenFile log = OpenFile::inMemory();
  llvm::sys::ProcessInfo process;
  std::error_code startError;
  bool isFinished = false;
};

} // namespace mlir::kl

#endif
