// Gives a stock `mlir-opt` the `kl` dialect and its passes.

#include "KernelLaunch/Compiler/Passes.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

#include <mutex>

using namespace mlir;

/// The library may be loaded as both kinds of plugin.
static void registerPassesOnce() {
  static std::once_flag once;
  std::call_once(once, kl::registerKLPasses);
}

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "KernelLaunch", KL_VERSION,
          [](DialectRegistry *registry) {
            kl::registerKLDialect(*registry);
            registerPassesOnce();
          }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "KernelLaunch", KL_VERSION,
          registerPassesOnce};
}
