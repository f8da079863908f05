#include "CodeObjectLinker.h"

#include "lld/Common/Driver.h"
#include "llvm/Support/SaveAndRestore.h"

#include <mutex>

LLD_HAS_DRIVER(elf)

using llvm::StringRef;

static thread_local bool isLinking = false;

llvm::Error mlir::kl::linkCodeObject(StringRef from, StringRef to) {
  // lld keeps global state.
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  llvm::SaveAndRestore linking(isLinking, true);
  std::string input = from.str();
  std::string output = to.str();
  std::string log;
  llvm::raw_string_ostream stream(log);
  lld::Result result =
      lld::lldMain({"ld.lld", "-shared", "--no-undefined", "--threads=1",
                    input.c_str(), "-o", output.c_str()},
                   stream, stream, {{lld::Gnu, &lld::elf::link}});
  if (result.retCode == 0)
    return llvm::Error::success();
  return llvm::createStringError(StringRef(log).trim());
}

// lld resets every command-line option of the process before it links, while
// other threads read them. The link wraps that call with this one.
extern "C" void
keepOptions() __asm__("__wrap__ZN4llvm2cl25ResetAllOptionOccurrencesEv");
void keepOptions() {}

// To remove its output on a signal, lld would take over all of the process's
// handlers for good.
extern "C" bool
removeOnSignal(StringRef, std::string *) __asm__("__real_" KL_REMOVE_ON_SIGNAL);
extern "C" bool
keepHandlers(StringRef, std::string *) __asm__("__wrap_" KL_REMOVE_ON_SIGNAL);
bool keepHandlers(StringRef path, std::string *error) {
  return !isLinking && removeOnSignal(path, error);
}
