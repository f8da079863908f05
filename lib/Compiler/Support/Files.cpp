#include "Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/raw_ostream.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using namespace mlir;
using namespace mlir::kl;

OpenFile::~OpenFile() { close(descriptor); }

OpenFile OpenFile::inMemory() {
  return OpenFile(memfd_create("kl", MFD_CLOEXEC));
}

std::error_code OpenFile::append(StringRef bytes) const {
  if (openError)
    return openError;
  raw_fd_ostream file(descriptor, /*shouldClose=*/false);
  (file << bytes).flush();
  std::error_code error = file.error();
  file.clear_error();
  return error;
}

Expected<std::string> OpenFile::read() const {
  // A mapping would hold a large file in memory twice.
  off_t size = lseek(descriptor, 0, SEEK_END);
  if (size < 0)
    return errorCodeToError(openError ? openError : errnoAsErrorCode());
  std::string bytes(size, '\0');
  for (size_t done = 0, count = 1; count != 0; done += count)
    if (Error error = sys::fs::readNativeFileSlice(
                          descriptor, {&bytes[done], size - done}, done)
                          .moveInto(count))
      return error;
  return bytes;
}

static OpenFile reopen(const OpenFile &file, int flags) {
  std::string path = "/proc/self/fd/" + std::to_string(file.get());
  return OpenFile(open(path.c_str(), flags | O_CLOEXEC));
}

// A lease does not recognise the descriptor that made the file as a writer.
PendingFile::PendingFile() : writer(reopen(OpenFile::inMemory(), O_WRONLY)) {
  // The least that fs.lease-break-time can be, with a margin.
  constexpr std::chrono::milliseconds shortestLease(900);
  // With no owner, nobody is signalled when a program starts to wait.
  if (fcntl(writer.get(), F_SETLEASE, F_WRLCK) == 0 &&
      fcntl(writer.get(), F_SETOWN, 0) == 0)
    leaseEnd = std::chrono::steady_clock::now() + shortestLease;
}

// Any other kind of open would wait too.
OpenFile PendingFile::makeHandle() const { return reopen(writer, O_PATH); }

std::error_code PendingFile::fill(StringRef bytes) {
  std::error_code error = writer.append(bytes);
  fcntl(writer.get(), F_SETLEASE, F_UNLCK);
  return error;
}

bool PendingFile::hasKeptWaiting() const {
  return std::chrono::steady_clock::now() < leaseEnd;
}

namespace {
class TemporaryFile {
public:
  Error create(StringRef suffix, StringRef contents = {}) {
    int descriptor = -1;
    std::error_code error =
        sys::fs::createTemporaryFile("kl", suffix, descriptor, path);
    if (!error) {
      remover.setFile(path);
      error = OpenFile(descriptor).append(contents);
    }
    if (!error)
      return Error::success();
    return createStringError(
        "cannot write a temporary file: " + error.message() +
        "; set TMPDIR to a folder with room");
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
  // Linkers replace their output, so it is opened only now.
  return OpenFile(open(to.path.c_str(), O_RDONLY | O_CLOEXEC)).read();
}
