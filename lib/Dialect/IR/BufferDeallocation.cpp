// Upstream's deallocation would hand a `kl.alloc` to the host's `free`, and
// refuses ops that free. Device buffers are the program's to release.

#include "KernelLaunch/Dialect/IR/KLDialect.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/BufferDeallocationOpInterface.h"

using namespace mlir;
using namespace mlir::bufferization;

namespace {
template <typename OpType>
struct Unowned
    : BufferDeallocationOpInterface::ExternalModel<Unowned<OpType>, OpType> {
  FailureOr<Operation *> process(Operation *op, DeallocationState &state,
                                 const DeallocationOptions &) const {
    OpBuilder builder(op);
    for (Value buffer : op->getResults())
      state.updateOwnership(buffer, Value(arith::ConstantIntOp::create(
                                        builder, op->getLoc(), 0, 1)));
    return op;
  }
};
} // namespace

void mlir::kl::registerBufferDeallocationModels(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, KLDialect *) {
    AllocOp::attachInterface<Unowned<AllocOp>>(*context);
    FreeOp::attachInterface<Unowned<FreeOp>>(*context);
  });
}
