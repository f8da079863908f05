#include "Subprocess.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

#include <fstream>

using namespace llvm;
using namespace mlir;

namespace {
class TemporaryFile {
public:
  Error create(StringRef suffix, StringRef contents = {}) {
    int descriptor = -1;
    std::error_code error =
        sys::fs::createTemporaryFile("kl", suffix, descriptor, path);
    if (!error) {
      remover.setFile(path);
      raw_fd_ostream file(descriptor, /*shouldClose=*/true);
      (file << contents).flush();
      error = file.error();
      file.clear_error();
    }
    if (!error)
      return Error::success();
    return createStringError(
        "cannot write a temporary file: " + error.message() +
        "; set TMPDIR to a folder with room");
  }

  Expected<std::string> read() const {
    // A mapping would hold a large file in memory twice.
    std::ifstream file(path.str().str(), std::ios::binary | std::ios::ate);
    std::string bytes(std::max<std::streamoff>(file.tellg(), 0), '\0');
    if (!file.seekg(0).read(bytes.data(), std::ssize(bytes)))
      return createFileError(path, errnoAsErrorCode());
    return bytes;
  }

  SmallString<64> path;

private:
  FileRemover remover;
};
} // namespace

Expected<std::string>
kl::convertThroughFiles(StringRef input, StringRef inputSuffix,
                        function_ref<Error(StringRef, StringRef)> convert) {
  TemporaryFile from;
  TemporaryFile to;
  if (Error error = from.create(inputSuffix, input))
    return error;
  if (Error error = to.create("out"))
    return error;
  if (Error error = convert(from.path, to.path))
    return error;
  return to.read();
}

Expected<std::string> kl::runProgram(ArrayRef<StringRef> command) {
  TemporaryFile log;
  if (Error error = log.create("log"))
    return error;
  std::string problem;
  int status = sys::ExecuteAndWait(
      command.front(), command, std::nullopt,
      {StringRef(), log.path.str(), log.path.str()}, 0, 0, &problem);
  Expected<std::string> printed = log.read();
  if (!printed || status == 0)
    return printed;
  if (problem.empty())
    problem = "exit status " + std::to_string(status);
  return createStringError(StringRef((sys::path::filename(command.front()) +
                                      " failed (" + problem + ")\n" + *printed)
                                         .str())
                               .rtrim());
}
