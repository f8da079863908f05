// What belongs to no module or executable.

#include "KernelLaunch/Compiler/Toolkits.h"
#include "KernelLaunch/Execution/Reporting.h"

using namespace mlir;
using namespace mlir::kl;

unsigned klGetAPIVersion() { return KL_API_VERSION; }

const char *klGetVersion() { return KL_VERSION; }

void klAddCUDARoot(const char *folder) { addCUDARoot(folder); }

uint8_t klFindElementCode(const char *name, unsigned bits) {
  for (uint8_t code = 0; code < UINT8_MAX; ++code)
    if (describeElement(code, bits) == name)
      return code;
  return KlOpaque;
}
