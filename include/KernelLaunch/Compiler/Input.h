// Reads IR as people bring it.

#ifndef KERNELLAUNCH_COMPILER_INPUT_H
#define KERNELLAUNCH_COMPILER_INPUT_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/SourceMgr.h"

namespace mlir::kl {

/// `-` is standard input. Null after an error.
std::unique_ptr<llvm::MemoryBuffer> readInput(StringRef path,
                                              MLIRContext *context);

std::unique_ptr<llvm::MemoryBuffer>
dropByteOrderMark(std::unique_ptr<llvm::MemoryBuffer> source);

/// Refuses text that would overflow the parser's stack.
LogicalResult checkNesting(llvm::MemoryBufferRef source, MLIRContext *context);

/// Parses the main file of `sources`, and does not verify it.
OwningOpRef<ModuleOp>
parseInput(const std::shared_ptr<llvm::SourceMgr> &sources,
           MLIRContext *context);

/// Checks a parsed module against our limits, and marks it as a container. It
/// is null after a failure.
LogicalResult admit(OwningOpRef<ModuleOp> &module);

} // namespace mlir::kl

#endif
