// A replay skips the body of a `kl.graph`, so the body may do nothing but work
// out and enqueue what the graph holds.

#include "KernelLaunch/Dialect/IR/KLDialect.h"

using namespace mlir;
using namespace mlir::kl;

static LogicalResult verifyStream(GraphOp graph, Operation *op, Value stream) {
  auto isDefault = [](Value value) {
    return !value || value.getDefiningOp<DefaultStreamOp>();
  };
  if (stream == graph.getStream() ||
      (isDefault(stream) && isDefault(graph.getStream())))
    return success();
  return op->emitOpError("must be on the stream of its kl.graph");
}

static LogicalResult verifyInGraph(GraphOp graph, Operation *op) {
  for (Value operand : op->getOperands())
    if (isa<UnrankedMemRefType>(operand.getType()) &&
        !graph.getRegion().isAncestor(operand.getParentRegion())) // C4
      return op->emitOpError(
          "uses an unranked memref from outside its kl.graph; cast it inside");
  if (auto copy = dyn_cast<MemcpyOp>(op))
    return verifyStream(graph, op, copy.getStream()); // C2
  if (auto fill = dyn_cast<MemsetOp>(op))
    return verifyStream(graph, op, fill.getStream()); // C2
  if (auto launch = dyn_cast<LaunchOp>(op)) {
    if (launch.getStatus()) // C3
      return op->emitOpError("cannot have a status in a kl.graph");
    auto config = launch.getConfig().getDefiningOp<ConfigureOp>();
    if (!config) // C2
      return op->emitOpError("needs its configuration straight from a "
                             "kl.configure in a kl.graph");
    return verifyStream(graph, op, config.getStream());
  }
  bool leavesEffectsToBody =
      op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() &&
      !isa<GraphOp, MemoryEffectOpInterface>(op);
  if (leavesEffectsToBody || (!isa<GraphOp>(op) && isMemoryEffectFree(op)))
    return success();
  return op->emitOpError("has effects that a replay of its kl.graph would "
                         "skip; move it outside"); // C1
}

LogicalResult GraphOp::verifyRegions() {
  WalkResult result = getRegion().walk<WalkOrder::PreOrder>(
      [&](Operation *op) -> WalkResult { return verifyInGraph(*this, op); });
  return failure(result.wasInterrupted());
}
