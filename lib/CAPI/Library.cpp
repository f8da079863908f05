// What belongs to no module or executable.

#include "KernelLaunch/Compiler/Toolkits.h"
#include "KernelLaunch/Execution/Reporting.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace mlir::kl;

// NOLINTBEGIN(readability-identifier-naming): kl_add_tool makes these names.
int kl_compile_main(int argc, char **argv);
int kl_opt_main(int argc, char **argv);
int kl_run_main(int argc, char **argv);
// NOLINTEND(readability-identifier-naming)

unsigned klGetAPIVersion() { return KL_API_VERSION; }

const char *klGetVersion() { return KL_VERSION; }

void klAddCUDARoot(const char *folder) { addCUDARoot(folder); }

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

uint8_t klFindElementCode(const char *name, unsigned bits) {
  for (uint8_t code = 0; code < UINT8_MAX; ++code)
    if (describeElement(code, bits) == name)
      return code;
  return KlOpaque;
}
