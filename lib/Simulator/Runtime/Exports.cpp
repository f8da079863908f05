// Gives libKLSimulator the vendors' symbols. Each is an indirect function,
// which the loader binds straight to the entry point, so none needs a signature
// here.

#include "KernelLaunch/Simulator/Runtime.h"

#define KL_CALL(symbol, function)                                              \
  extern "C" {                                                                 \
  static void *resolve_##symbol() __asm__("resolve_" #symbol);                 \
  static void *resolve_##symbol() { return klsim::findSymbol(#symbol); }       \
  __attribute__((ifunc("resolve_" #symbol))) void symbol();                    \
  }
#include "Calls.def"
