#include "KernelLaunch/Compiler/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  registry.insert<mlir::func::FuncDialect, mlir::gpu::GPUDialect>();
  mlir::kl::registerKLDialect(registry);
  mlir::kl::registerKLPasses();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "own-opt", registry));
}
