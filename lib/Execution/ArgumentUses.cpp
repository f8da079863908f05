#include "ArgumentUses.h"

#include "KernelLaunch/Dialect/IR/KLDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::kl;

static bool isNumeric(Value value) {
  Type type = value.getType();
  if (auto vector = dyn_cast<VectorType>(type))
    type = vector.getElementType();
  return type.isIntOrIndexOrFloat() || isa<ComplexType>(type);
}

static bool isHostCode(Operation *op) {
  return !op->hasTrait<RunsOnHost>() &&
         !isa_and_present<gpu::GPUDialect>(op->getDialect()) &&
         !op->getParentOfType<gpu::GPUModuleOp>() &&
         !op->getParentOfType<gpu::LaunchOp>();
}

/// Follows one argument through every value that may hold its address.
class ArgumentUses::Tracer {
public:
  explicit Tracer(ArgumentUses &analysis) : analysis(analysis) {}

  Summary trace(Value argument) {
    holders.insert(argument);
    // Visiting adds holders.
    for (size_t next = 0; next != holders.size();)
      for (OpOperand &use : holders[next++].getUses())
        visit(use);
    return summary;
  }

private:
  /// A number holds an address only if it comes from a number that does.
  void follow(ValueRange values, Value source) {
    for (Value value : values)
      if (!isNumeric(value) || value.getType() == source.getType() ||
          (isNumeric(source) && value.getType().isIntOrIndex() &&
           !value.getType().isInteger(1)))
        holders.insert(value);
  }

  void followRegions(Operation *op, Value source) {
    auto add = [&](ValueRange values) {
      for (Value value : values)
        if (value.getType() == source.getType())
          holders.insert(value);
    };
    add(op->getResults());
    for (Region &region : op->getRegions())
      add(region.getArguments());
  }

  void visitCall(OpOperand &use, SymbolRefAttr name, OperandRange arguments) {
    Operation *op = use.getOwner();
    auto callee = dyn_cast_if_present<FunctionOpInterface>(
        name ? analysis.symbols.lookupNearestSymbolFrom(op, name) : nullptr);
    if (!llvm::is_contained(arguments, use.get()))
      return;
    unsigned index = use.getOperandNumber() - arguments.getBeginOperandIndex();
    if (!callee || callee.getNumArguments() != arguments.size() ||
        index >= arguments.size()) {
      summary.mayWrite = true;
      return;
    }
    Summary inner = analysis.summarize(callee, index);
    summary.mayWrite |= inner.mayWrite;
    summary.isAccessedByHost |= inner.isAccessedByHost;
    if (inner.mayReturn)
      follow(op->getResults(), use.get());
  }

  void visitEffects(OpOperand &use) {
    Operation *op = use.getOwner();
    auto effects = dyn_cast<MemoryEffectOpInterface>(op);
    if (!effects) {
      summary.mayWrite = true;
      return;
    }
    SmallVector<MemoryEffects::EffectInstance> all;
    effects.getEffects(all);
    bool isRead = false;
    bool isWritten = false;
    bool writesElsewhere = false;
    for (const MemoryEffects::EffectInstance &effect : all) {
      bool writes =
          isa<MemoryEffects::Write, MemoryEffects::Free>(effect.getEffect());
      bool isOurs = effect.getValue() == use.get();
      isRead |= isOurs && !writes;
      isWritten |= isOurs && writes;
      writesElsewhere |= !isOurs && writes;
    }
    // An address that is stored could be used anywhere.
    summary.mayWrite |= isWritten || (writesElsewhere && !isRead);
    summary.isAccessedByHost |= (isRead || isWritten) && isHostCode(op);
    if (!isRead && !isWritten)
      follow(op->getResults(), use.get());
  }

  void visit(OpOperand &use) {
    Operation *op = use.getOwner();
    if (isa<SynchronizeOp, HostRegisterOp, HostUnregisterOp, gpu::PrintfOp,
            gpu::HostRegisterOp, gpu::HostUnregisterOp>(op))
      return;
    if (auto launch = dyn_cast<LaunchOp>(op))
      return visitCall(use, launch.getKernelAttr(), launch.getArguments());
    if (auto launch = dyn_cast<gpu::LaunchFuncOp>(op))
      return visitCall(use, launch.getKernel(), launch.getKernelOperands());
    if (auto call = dyn_cast<CallOpInterface>(op))
      return visitCall(use,
                       dyn_cast<SymbolRefAttr>(call.getCallableForCallee()),
                       call.getArgOperands());
    if (auto branch = dyn_cast<BranchOpInterface>(op)) {
      if (auto next = branch.getSuccessorBlockArgument(use.getOperandNumber()))
        holders.insert(*next);
    } else if (op->hasTrait<OpTrait::IsTerminator>()) {
      if (isa<FunctionOpInterface>(op->getParentOp()))
        summary.mayReturn = true;
      else
        followRegions(op->getParentOp(), use.get());
    } else if (isa<RegionBranchOpInterface>(op)) {
      followRegions(op, use.get());
    } else if (isa<LLVM::PtrToIntOp, memref::ExtractAlignedPointerAsIndexOp>(
                   op)) {
      holders.insert(op->getResult(0));
    } else {
      visitEffects(use);
    }
  }

  ArgumentUses &analysis;
  llvm::SmallSetVector<Value, 8> holders;
  Summary summary;
};

ArgumentUses::Summary ArgumentUses::summarize(FunctionOpInterface function,
                                              unsigned argument) {
  bool isPromised = static_cast<bool>(
      function.getArgAttr(argument, LLVM::LLVMDialect::getReadonlyAttrName()));
  Summary unknown = {.mayWrite = !isPromised, .mayReturn = true};
  if (function.isExternal())
    return unknown;
  Value value = function.getArgument(argument);
  // A recursive call meets this first guess.
  if (auto [known, isNew] = summaries.try_emplace(value, unknown); !isNew)
    return known->second;
  Summary summary = Tracer(*this).trace(value);
  summary.mayWrite &= !isPromised;
  return summaries[value] = summary;
}
