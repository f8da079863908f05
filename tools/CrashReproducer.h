#ifndef KERNELLAUNCH_TOOLS_CRASHREPRODUCER_H
#define KERNELLAUNCH_TOOLS_CRASHREPRODUCER_H

#include "KernelLaunch/Compiler/Crashes.h"
#include "KernelLaunch/Compiler/Session.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

namespace mlir::kl {

/// If the compiler crashes while this exists, it saves the input, and the
/// arguments that compile that copy. A process may make only one.
class CrashReproducer {
public:
  CrashReproducer(Session &session, ArrayRef<const char *> arguments,
                  StringRef inputPath)
      : session(session), arguments(arguments), inputPath(inputPath) {
    llvm::sys::AddSignalHandler(
        [](void *self) { static_cast<CrashReproducer *>(self)->save(); }, this);
  }
  CrashReproducer(const CrashReproducer &) = delete;
  CrashReproducer &operator=(const CrashReproducer &) = delete;

  ~CrashReproducer() {
    llvm::sys::unregisterHandlers();
    if (hasRecoveredFromCrash())
      save();
  }

private:
  void save() const {
    const llvm::SourceMgr &sources = session.getSources();
    SmallString<128> input;
    if (sources.getNumBuffers() == 0 ||
        llvm::sys::fs::createTemporaryFile("kl-crash", "mlir", input))
      return;
    std::string command = (input + ".args").str();
    llvm::Error error =
        llvm::writeToOutput(input, [&](llvm::raw_ostream &file) {
          file << sources.getMemoryBuffer(sources.getMainFileID())->getBuffer();
          return llvm::Error::success();
        });
    error = llvm::joinErrors(
        std::move(error),
        llvm::writeToOutput(command, [&](llvm::raw_ostream &file) {
          for (StringRef argument : arguments.drop_front()) {
            llvm::sys::printArg(file,
                                argument == inputPath ? input.str() : argument,
                                /*Quote=*/true);
            file << "\n";
          }
          return llvm::Error::success();
        }));
    if (error)
      llvm::logAllUnhandledErrors(std::move(error), llvm::errs());
    else
      llvm::errs() << "note: the compiler crashed. Its input is saved as "
                   << input << ", and this repeats the crash:\n  "
                   << arguments.front() << " @" << command << "\n";
  }

  Session &session;
  ArrayRef<const char *> arguments;
  StringRef inputPath;
};

} // namespace mlir::kl

#endif
