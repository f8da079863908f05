// Files that carry bytes to a linker or an assembler and back.

#ifndef KERNELLAUNCH_LIB_COMPILER_SUPPORT_FILES_H
#define KERNELLAUNCH_LIB_COMPILER_SUPPORT_FILES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <chrono>

namespace mlir::kl {

/// Owns a descriptor. If that is -1, each use fails with the `errno` of now.
class OpenFile {
public:
  explicit OpenFile(int descriptor)
      : descriptor(descriptor),
        openError(descriptor < 0 ? llvm::errnoAsErrorCode()
                                 : std::error_code()) {}
  OpenFile(const OpenFile &) = delete;
  ~OpenFile();

  /// It has no name, so not even a kill leaves it behind.
  static OpenFile inMemory();

  int get() const { return descriptor; }
  std::error_code getError() const { return openError; }
  std::error_code append(llvm::StringRef bytes) const;
  /// From the start.
  llvm::Expected<std::string> read() const;

private:
  int descriptor;
  std::error_code openError;
};

/// A file in memory. Another program that opens it waits until it is filled.
class PendingFile {
public:
  PendingFile();

  /// For that program to inherit, and to open by its name in /proc/self/fd.
  OpenFile makeHandle() const;
  std::error_code fill(llvm::StringRef bytes);

  /// False if a program may not have waited: some systems have no leases, and
  /// all take one away in time.
  bool hasKeptWaiting() const;

private:
  OpenFile writer;
  std::chrono::steady_clock::time_point leaseEnd;
};

/// Writes `input` to a temporary file, has `convert` make another from it, and
/// returns that one's bytes. Neither file outlives the call.
llvm::Expected<std::string> convertThroughFiles(
    llvm::StringRef input, llvm::StringRef inputSuffix,
    llvm::function_ref<llvm::Error(llvm::StringRef from, llvm::StringRef to)>
        convert);

} // namespace mlir::kl

#endif
