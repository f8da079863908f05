// A token becomes the stream that its op ran on. That orders work more than
// upstream promises, never less. Each chain starts on a stream from the pool,
// so no token needs releasing.

#include "Common/LowerToLLVM.h"
#include "Import.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kl;

static bool isDefault(Value stream) {
  return stream.getDefiningOp<DefaultStreamOp>() != nullptr;
}

/// Ops on the default stream read better without the operand.
static Value asOperand(Value stream) {
  return isDefault(stream) ? Value() : stream;
}

static Value getToken(Operation *op) {
  if (op->getNumResults() == 0)
    return {};
  Value last = op->getResults().back();
  return isa<gpu::AsyncTokenType>(last.getType()) ? last : Value();
}

/// The stream for `op`, made to wait for the op's other dependencies.
static Value joinDependencies(ImplicitLocOpBuilder &b, gpu::AsyncOpInterface op,
                              Value stream = {}) {
  for (Value other : op.getAsyncDependencies()) {
    if (!stream)
      stream = other;
    if (other == stream)
      continue;
    Value event = EventCreateOp::create(b);
    EventRecordOp::create(b, event, other);
    EventWaitOp::create(b, event, stream);
    EventDestroyOp::create(b, event);
  }
  if (stream)
    return stream;
  return getToken(op) ? Value(StreamFromPoolOp::create(b))
                      : DefaultStreamOp::create(b);
}

/// Hands the op's token on, or else blocks the host as upstream's op would.
static void finish(ImplicitLocOpBuilder &b, Operation *op, Value stream,
                   ValueRange used = {}) {
  if (Value token = getToken(op)) {
    token.replaceAllUsesWith(stream);
    return;
  }
  auto buffers = llvm::filter_to_vector(
      used, [](Value value) { return isa<BaseMemRefType>(value.getType()); });
  SynchronizeOp::create(b, Type(), stream, buffers);
}

static OpFoldResult toIndex(ImplicitLocOpBuilder &b, Value size) {
  if (size.getType().isIndex())
    return size;
  return b.createOrFold<arith::IndexCastOp>(b.getIndexType(), size);
}

static MixedDims toDims(ImplicitLocOpBuilder &b, gpu::KernelDim3 dims) {
  return {toIndex(b, dims.x), toIndex(b, dims.y), toIndex(b, dims.z)};
}

/// Upstream has no way to opt in to large clusters, so its launches always do.
static void allowLargeClusters(Kernel kernel, const LaunchShape &shape) {
  double blocks = 1;
  if (std::optional<Dims> fixed = kernel.getClusterDims())
    for (int64_t size : *fixed)
      blocks *= static_cast<double>(size);
  else if (shape.cluster)
    for (OpFoldResult size : *shape.cluster)
      blocks *=
          static_cast<double>(getConstantIntValue(size).value_or(INT_MAX));
  if (blocks > portableBlocksInCluster && !kernel.forbidsCluster())
    kernel->setAttr(attr::nonPortableCluster,
                    UnitAttr::get(kernel->getContext()));
}

static LogicalResult importLaunch(ImplicitLocOpBuilder &b, gpu::LaunchFuncOp op,
                                  SymbolTableCollection &symbols) {
  Kernel kernel =
      Kernel::from(symbols.lookupNearestSymbolFrom(op, op.getKernel()));
  if (!kernel)
    return op.emitOpError() << "refers to " << op.getKernel()
                            << ", which is not a kernel in a gpu.module";
  Value given = op.getAsyncObject();
  if (given && isGenericPointer(given.getType()))
    given = StreamFromPtrOp::create(b, given);
  if (given && !isa<StreamType, gpu::AsyncTokenType>(given.getType()))
    return op.emitOpError()
           << "needs its stream as !llvm.ptr or !kl.stream, got "
           << given.getType();
  Value stream = joinDependencies(b, op, given);

  LaunchShape shape = {.grid = toDims(b, op.getGridSizeOperandValues()),
                       .block = toDims(b, op.getBlockSizeOperandValues())};
  if (op.hasClusterSize())
    shape.cluster = toDims(b, op.getClusterSizeOperandValues());
  if (Value bytes = op.getDynamicSharedMemorySize())
    shape.sharedBytes = toIndex(b, bytes);
  allowLargeClusters(kernel, shape);
  LaunchOp::create(b, op.getKernel(),
                   ConfigureOp::create(b, shape, asOperand(stream)),
                   op.getKernelOperands());
  // The stream is the caller's to wait for.
  if (!given || getToken(op))
    finish(b, op, stream, op.getKernelOperands());
  return success();
}

static LogicalResult importWait(ImplicitLocOpBuilder &b, gpu::WaitOp op) {
  if (getToken(op)) {
    finish(b, op, joinDependencies(b, op));
    return success();
  }
  for (Value stream :
       llvm::SetVector<Value>(llvm::from_range, op.getAsyncDependencies()))
    finish(b, op, stream);
  return success();
}

static LogicalResult importAlloc(ImplicitLocOpBuilder &b, gpu::AllocOp op) {
  Value stream = joinDependencies(b, op);
  auto alloc = AllocOp::create(b, op.getType(), op.getDynamicSizes(),
                               asOperand(stream), op.getHostShared());
  op.getMemref().replaceAllUsesWith(alloc);
  finish(b, op, stream);
  return alloc.verify();
}

/// Imports an op whose two operands keep their meaning.
template <typename OpType>
static LogicalResult importWrite(ImplicitLocOpBuilder &b,
                                 gpu::AsyncOpInterface op, Value target,
                                 Value source) {
  Value stream = joinDependencies(b, op);
  auto write = OpType::create(b, target, source, asOperand(stream));
  finish(b, op, stream, {target, source});
  return write.verify();
}

static LogicalResult importOp(Operation *op, SymbolTableCollection &symbols,
                              bool hasManaged) {
  if (failed(verifyRunsOnHost(op)))
    return failure();
  ImplicitLocOpBuilder b(op->getLoc(), op);
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](gpu::LaunchFuncOp launch) {
        return importLaunch(b, launch, symbols);
      })
      .Case([&](gpu::WaitOp wait) { return importWait(b, wait); })
      .Case([&](gpu::AllocOp alloc) { return importAlloc(b, alloc); })
      .Case([&](gpu::DeallocOp dealloc) {
        Value stream = joinDependencies(b, dealloc);
        FreeOp::create(b, dealloc.getMemref(), asOperand(stream), hasManaged);
        finish(b, op, stream);
        return success();
      })
      .Case([&](gpu::MemcpyOp copy) {
        return importWrite<MemcpyOp>(b, copy, copy.getDst(), copy.getSrc());
      })
      .Case([&](gpu::MemsetOp fill) {
        return importWrite<MemsetOp>(b, fill, fill.getDst(), fill.getValue());
      })
      .Case([&](gpu::HostRegisterOp registration) {
        return success(HostRegisterOp::create(b, registration.getValue()));
      })
      .Case([&](gpu::HostUnregisterOp registration) {
        return success(HostUnregisterOp::create(b, registration.getValue()));
      })
      .Case([&](gpu::SetDefaultDeviceOp choice) {
        return success(SetDeviceOp::create(b, choice.getDevIndex()));
      })
      .Default([](Operation *other) {
        return other->emitOpError(
            "is not supported; call the vendor's sparse library directly");
      });
}

LogicalResult mlir::kl::importHostOps(ModuleOp module, bool mergesWaits) {
  SmallVector<Operation *> ops;
  bool hasTokens = false;
  bool hasManaged = false;
  module.walk([&](Operation *op) {
    if (isUpstreamHostOp(op))
      ops.push_back(op);
    // A `gpu.dealloc` does not say what kind of buffer it frees.
    if (auto alloc = dyn_cast<gpu::AllocOp>(op))
      hasManaged |= alloc.getHostShared();
    if (auto alloc = dyn_cast<AllocOp>(op))
      hasManaged |= alloc.getManaged();
    auto function = dyn_cast<FunctionOpInterface>(op);
    hasTokens |= getToken(op) ||
                 (function && llvm::any_of(function.getArgumentTypes(),
                                           llvm::IsaPred<gpu::AsyncTokenType>));
  });
  SymbolTableCollection symbols;
  DenseSet<Operation *> waits;
  for (Operation *op : ops) {
    Operation *before = op->getPrevNode();
    if (failed(importOp(op, symbols, hasManaged)))
      return failure();
    if (Operation *wait = op->getPrevNode(); mergesWaits && wait != before &&
                                             isa<SynchronizeOp>(wait) &&
                                             isDefault(wait->getOperand(0)))
      waits.insert(wait);
    op->erase();
  }
  if (hasTokens) {
    AttrTypeReplacer replacer;
    replacer.addReplacement([](gpu::AsyncTokenType token) -> Type {
      return StreamType::get(token.getContext());
    });
    replaceTypes(module, replacer);
  }
  mergeWaits(module, std::move(waits));
  return success();
}
