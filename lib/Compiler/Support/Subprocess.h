// Files and programs outside the process.

#ifndef KERNELLAUNCH_LIB_COMPILER_SUPPORT_SUBPROCESS_H
#define KERNELLAUNCH_LIB_COMPILER_SUPPORT_SUBPROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace mlir::kl {

/// Writes `input` to a temporary file, has `convert` make another from it, and
/// returns that one's bytes. Neither file outlives the call.
llvm::Expected<std::string> convertThroughFiles(
    llvm::StringRef input, llvm::StringRef inputSuffix,
    llvm::function_ref<llvm::Error(llvm::StringRef from, llvm::StringRef to)>
        convert);

/// Runs a program, without a shell, and returns what it printed. If it fails,
/// the error holds that.
llvm::Expected<std::string> runProgram(llvm::ArrayRef<llvm::StringRef> command);

} // namespace mlir::kl

#endif
