// Lets the wheel hold the tools without a second copy of LLVM.

#include "KernelLaunch-c/KernelLaunch.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

// NOLINTBEGIN(readability-identifier-naming): kl_add_tool makes these names.
int kl_compile_main(int argc, char **argv);
int kl_opt_main(int argc, char **argv);
int kl_run_main(int argc, char **argv);
// NOLINTEND(readability-identifier-naming)

int klRunTool(int argc, char **argv) {
  StringRef name = llvm::sys::path::filename(argv[0]);
  if (name == "kl-compile")
    return kl_compile_main(argc, argv);
  if (name == "kl-opt")
    return kl_opt_main(argc, argv);
  if (name == "kl-run")
    return kl_run_main(argc, argv);
  llvm::errs() << "error: there is no tool named '" << name << "'\n";
  return EXIT_FAILURE;
}
