// Files that carry bytes to a linker or an assembler and back.

#ifndef KERNELLAUNCH_LIB_COMPILER_SUPPORT_FILES_H
#define KERNELLAUNCH_LIB_COMPILER_SUPPORT_FILES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace mlir::kl {

/// Owns a descriptor. If that is -1, each use fails.
class OpenFile {
public:
  explicit OpenFile(int descriptor) : descriptor(descriptor) {}
  OpenFile(const OpenFile &) = delete;
  ~OpenFile();

  /// It has no name, so not even a kill leaves it behind.
  static OpenFile inMemory();

  int get() const { return descriptor; }
  std::error_code append(llvm::StringRef bytes) const;
  /// From the start.
  llvm::Expected<std::string> read() const;

private:
  int descriptor;
};

/// Writes `input` to a temporary file, has `convert` make another from it, and
/// returns that one's bytes. Neither file outlives the call.
llvm::Expected<std::string> convertThroughFiles(
    llvm::StringRef input, llvm::StringRef inputSuffix,
    llvm::function_ref<llvm::Error(llvm::StringRef from, llvm::StringRef to)>
        convert);

} // namespace mlir::kl

#endif
