// Passes over optimised device code, for what LLVM's pipeline leaves.

#ifndef KERNELLAUNCH_LIB_COMPILER_CODEGEN_TUNEDEVICECODE_H
#define KERNELLAUNCH_LIB_COMPILER_CODEGEN_TUNEDEVICECODE_H

#include "llvm/IR/PassManager.h"
#include "llvm/TargetParser/Triple.h"

namespace mlir::kl {

/// Does 64-bit arithmetic in 32 bits wherever its range is proved to fit.
struct NarrowIndicesPass : llvm::PassInfoMixin<NarrowIndicesPass> {
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

llvm::FunctionPassManager buildTuningPipeline(const llvm::Triple &triple);

} // namespace mlir::kl

#endif
