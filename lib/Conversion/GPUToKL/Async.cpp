// The `async` dialect allows running each task to its end where it starts. The
// work that a task enqueues on the device still overlaps.

#include "mlir/Dialect/Async/IR/Async.h"
#include "Import.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kl;

/// What stands for a token or a group, which are always ready.
static Value buildReady(IRRewriter &rewriter, Operation *op) {
  return arith::ConstantIntOp::create(rewriter, op->getLoc(), 1, 1);
}

static void inlineTask(IRRewriter &rewriter, async::ExecuteOp op) {
  Block *body = op.getBody();
  Operation *yield = body->getTerminator();
  SmallVector<Value> results = {buildReady(rewriter, op)};
  // The task's variables end with it.
  auto scope = memref::AllocaScopeOp::create(rewriter, op.getLoc(),
                                             yield->getOperandTypes());
  rewriter.mergeBlocks(body, &scope.getBodyRegion().emplaceBlock(),
                       op.getBodyOperands());
  rewriter.setInsertionPoint(yield);
  rewriter.replaceOpWithNewOp<memref::AllocaScopeReturnOp>(
      yield, yield->getOperands());
  llvm::append_range(results, scope.getResults());
  rewriter.replaceOp(op, results);
}

static void importFunction(IRRewriter &rewriter, async::FuncOp op) {
  for (auto exit : llvm::make_early_inc_range(op.getOps<async::ReturnOp>())) {
    rewriter.setInsertionPoint(exit);
    SmallVector<Value> results(exit.getOperands());
    if (op.isStateful())
      results.insert(results.begin(), buildReady(rewriter, exit));
    rewriter.replaceOpWithNewOp<func::ReturnOp>(exit, results);
  }
  rewriter.setInsertionPoint(op);
  auto function = func::FuncOp::create(rewriter, op.getLoc(), op.getName(),
                                       op.getFunctionType());
  function->setAttrs(op->getAttrDictionary());
  function.getBody().takeBody(op.getBody());
  rewriter.eraseOp(op);
}

static LogicalResult importOp(Operation *op) {
  IRRewriter rewriter(op);
  if (isa<async::AddToGroupOp>(op) && !op->use_empty())
    return op->emitOpError("is supported only if its rank goes unused");
  if (op->getName().getStringRef().starts_with("async.runtime.") ||
      op->getName().getStringRef().starts_with("async.coro."))
    return op->emitOpError("needs MLIR's async runtime; give us the IR from "
                           "before --async-to-async-runtime");
  TypeSwitch<Operation *>(op)
      .Case([&](async::ExecuteOp task) { inlineTask(rewriter, task); })
      .Case([&](async::FuncOp function) { importFunction(rewriter, function); })
      .Case([&](async::CallOp call) {
        rewriter.replaceOpWithNewOp<func::CallOp>(
            op, call.getCalleeAttr(), op->getResultTypes(), op->getOperands());
      })
      .Case([&](async::AwaitOp) {
        rewriter.replaceOp(op,
                           op->getOperands().take_front(op->getNumResults()));
      })
      .Case([&](async::CreateGroupOp) {
        rewriter.replaceOp(op, buildReady(rewriter, op));
      })
      .Case<async::AddToGroupOp, async::AwaitAllOp>(
          [&](auto) { rewriter.eraseOp(op); });
  return success();
}

LogicalResult mlir::kl::importAsync(ModuleOp module) {
  MLIRContext *context = module.getContext();
  if (!context->getLoadedDialect<async::AsyncDialect>())
    return success();
  WalkResult result = module.walk([](Operation *op) -> WalkResult {
    return isa_and_present<async::AsyncDialect>(op->getDialect()) ? importOp(op)
                                                                  : success();
  });
  if (result.wasInterrupted())
    return failure();
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](Type type) -> std::optional<Type> {
    while (auto value = dyn_cast<async::ValueType>(type))
      type = value.getValueType();
    if (isa<async::TokenType, async::GroupType>(type))
      return IntegerType::get(context, 1);
    return type;
  });
  replaceTypes(module, replacer);
  return success();
}
