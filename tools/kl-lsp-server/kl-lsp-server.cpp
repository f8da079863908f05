// MLIR's language server, with the `kl` dialect.

#include "KernelLaunch/Dialect/IR/KLDialect.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"

// NOLINTNEXTLINE(misc-use-internal-linkage): kl_add_tool renames it.
int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  registry.insert<mlir::kl::KLDialect>();
  return mlir::failed(mlir::MlirLspServerMain(argc, argv, registry))
             ? EXIT_FAILURE
             : EXIT_SUCCESS;
}
