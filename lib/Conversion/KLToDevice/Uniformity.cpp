#include "Uniformity.h"

#include "KernelLaunch/Dialect/IR/Kernel.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::kl;

/// Whether `op` gives each thread of a block the same for the same operands.
static bool keepsUniform(Operation *op) {
  // The first few rebuild a kernel's memrefs from its parameters.
  return isa<LLVM::ConstantOp, LLVM::InsertValueOp, LLVM::PoisonOp,
             UnrealizedConversionCastOp, gpu::BlockIdOp, gpu::BlockDimOp,
             gpu::GridDimOp, memref::DimOp>(op) ||
         llvm::is_contained({"arith", "index"},
                            op->getName().getDialectNamespace());
}

bool mlir::kl::isReachedUniformly(Block *code) {
  llvm::SetVector<Value> controls;
  DenseSet<Value> uniform;
  for (; !Kernel::from(code->getParentOp());
       code = code->getParentOp()->getBlock()) {
    if (auto branch = dyn_cast<scf::IfOp>(code->getParentOp())) {
      controls.insert(branch.getCondition());
    } else if (auto loop = dyn_cast<scf::ForOp>(code->getParentOp())) {
      controls.insert_range(ArrayRef<Value>{
          loop.getLowerBound(), loop.getUpperBound(), loop.getStep()});
      uniform.insert(loop.getInductionVar());
    } else {
      return false;
    }
  }
  if (!code->isEntryBlock())
    return false;
  uniform.insert_range(code->getArguments());
  for (size_t next = 0; next < controls.size(); ++next) {
    if (uniform.contains(controls[next]))
      continue;
    Operation *source = controls[next].getDefiningOp();
    if (!source || !keepsUniform(source))
      return false;
    controls.insert_range(source->getOperands());
  }
  return true;
}
