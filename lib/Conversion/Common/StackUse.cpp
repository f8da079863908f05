// Keeps loops from using more stack each time round.

#include "LowerToLLVM.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace mlir::kl;

/// A loop's body frees its variables each time round, which its lowering does
/// not. One place on the stack serves every round.
static void hoistVariable(memref::AllocaOp op) {
  auto function = op->getParentOfType<FunctionOpInterface>();
  if (!function || op->getNumOperands() != 0)
    return;
  for (Operation *inner = op;; inner = inner->getParentOp()) {
    Operation *parent = inner->getParentOp();
    if (!inner->getBlock()->isEntryBlock())
      return;
    if (parent->hasTrait<OpTrait::AutomaticAllocationScope>())
      break;
    if (isa<LoopLikeOpInterface>(parent))
      return;
  }
  if (op->getBlock() != &function.front())
    op->moveBefore(&function.front(), function.front().begin());
}

/// A variable of run-time size cannot be hoisted.
static void freeEachRound(Operation *loop) {
  if (!loop->hasTrait<OpTrait::AutomaticAllocationScope>())
    return;
  WalkResult hasVariable = loop->walk([&](memref::AllocaOp variable) {
    return WalkResult(failure(
        variable->getParentWithTrait<OpTrait::AutomaticAllocationScope>() ==
        loop));
  });
  if (!hasVariable.wasInterrupted())
    return;
  Block &body = loop->getRegion(0).front();
  auto b = ImplicitLocOpBuilder::atBlockBegin(loop->getLoc(), &body);
  Value top = LLVM::StackSaveOp::create(b, b.getType<LLVM::LLVMPointerType>());
  b.setInsertionPoint(body.getTerminator());
  LLVM::StackRestoreOp::create(b, top);
}

/// Saving the stack is needless once no variable is left.
static void dissolveEmptyScope(memref::AllocaScopeOp op) {
  WalkResult hasVariable = op.walk([](Operation *inner) {
    return WalkResult(failure(isa<memref::AllocaOp, LLVM::AllocaOp>(inner)));
  });
  if (hasVariable.wasInterrupted())
    return;
  IRRewriter rewriter(op);
  Operation *exit = op.getBodyRegion().front().getTerminator();
  rewriter.inlineBlockBefore(exit->getBlock(), op);
  rewriter.replaceOp(op, exit->getOperands());
  rewriter.eraseOp(exit);
}

void mlir::kl::boundStackUse(Operation *function) {
  function->walk([](Operation *op) {
    if (auto variable = dyn_cast<memref::AllocaOp>(op))
      hoistVariable(variable);
    else if (auto scope = dyn_cast<memref::AllocaScopeOp>(op))
      dissolveEmptyScope(scope);
    else if (op->getNumRegions() != 0 && isa<LoopLikeOpInterface>(op))
      freeEachRound(op);
  });
}

/// Whether `user` may keep the descriptor of an unranked memref for later. A
/// call copies any that it returns.
static bool mayKeepDescriptor(Operation *user) {
  return user->hasTrait<OpTrait::IsTerminator>() ||
         isa<memref::StoreOp>(user) ||
         (!isa<CallOpInterface>(user) &&
          llvm::any_of(user->getResultTypes(),
                       llvm::IsaPred<UnrankedMemRefType>));
}

namespace {
/// Upstream allocates the descriptor where the cast is.
struct UnrankWithOneDescriptor : ConvertOpToLLVMPattern<memref::CastOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(memref::CastOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    auto source = dyn_cast<MemRefType>(op.getSource().getType());
    auto target = dyn_cast<UnrankedMemRefType>(op.getType());
    auto function = op->getParentOfType<FunctionOpInterface>();
    if (!source || !target || !function ||
        llvm::any_of(op->getUsers(), mayKeepDescriptor))
      return rewriter.notifyMatchFailure(op, "needs a descriptor of its own");
    Location loc = op.getLoc();
    Value descriptor = adaptor.getSource();
    rewriter.setInsertionPointToStart(&function.front());
    Value slot = LLVM::AllocaOp::create(
        rewriter, loc, getPtrType(), descriptor.getType(),
        createIndexAttrConstant(rewriter, loc, getIndexType(), 1));
    rewriter.setInsertionPoint(op);
    LLVM::StoreOp::create(rewriter, loc, descriptor, slot);
    Value rank = createIndexAttrConstant(rewriter, loc, getIndexType(),
                                         source.getRank());
    rewriter.replaceOp(
        op, UnrankedMemRefDescriptor::pack(rewriter, loc, *getTypeConverter(),
                                           target, {rank, slot}));
    return success();
  }
};
} // namespace

void mlir::kl::addStackPatterns(const LLVMTypeConverter &converter,
                                RewritePatternSet &patterns) {
  patterns.add<UnrankWithOneDescriptor>(converter, /*benefit=*/2);
}
