// `mlir-opt`, with the `kl` dialect and its passes.

#include "KernelLaunch/Compiler/Passes.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::registerAllPasses();
  mlir::kl::registerKLPasses();
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  mlir::registerAllGPUToLLVMIRTranslations(registry);
  mlir::kl::registerKLDialect(registry);
  return mlir::asMainReturnCode(mlir::MlirOptMain(
      argc, argv, "KernelLaunch's MLIR optimiser\n", registry));
}
