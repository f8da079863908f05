#include "KernelLaunch/Compiler/OutputFile.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/FileSystem.h"

using namespace mlir;

static llvm::Error write(StringRef path, StringRef bytes) {
  auto send = [&](llvm::raw_ostream &stream) {
    auto &file = static_cast<llvm::raw_fd_ostream &>(stream);
    (file << bytes).flush();
    std::error_code error = file.error();
    file.clear_error();
    return llvm::errorCodeToError(error);
  };
  if (path != "-" &&
      (!llvm::sys::fs::exists(path) || llvm::sys::fs::is_regular_file(path)))
    return llvm::writeToOutput(path, send);
  std::error_code error;
  llvm::raw_fd_ostream device(path, error);
  return error ? llvm::errorCodeToError(error) : send(device);
}

LogicalResult mlir::kl::writeOutput(StringRef path, StringRef bytes,
                                    MLIRContext *context) {
  if (llvm::Error error = write(path, bytes))
    return emitError(UnknownLoc::get(context))
           << "cannot write '" << path
           << "': " << llvm::errorToErrorCode(std::move(error)).message();
  return success();
}
