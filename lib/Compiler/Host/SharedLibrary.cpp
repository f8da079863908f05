#include "SharedLibrary.h"

#include "Support/Subprocess.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace mlir;

llvm::Expected<std::string> mlir::kl::linkSharedLibrary(StringRef object,
                                                        StringRef runtime) {
  llvm::ErrorOr<std::string> driver = llvm::sys::findProgramByName("cc");
  if (!driver)
    return llvm::createStringError(
        "linking a shared library needs a C compiler named 'cc' on the PATH");
  return convertThroughFiles(object, "o", [&](StringRef from, StringRef to) {
    SmallVector<StringRef> command = {*driver, "-shared", from,
                                      "-o",    to,        "-lm"};
    if (!runtime.empty())
      command.append({runtime, "-Xlinker", "-rpath", "-Xlinker",
                      llvm::sys::path::parent_path(runtime)});
    return Subprocess(command).finish().takeError();
  });
}
