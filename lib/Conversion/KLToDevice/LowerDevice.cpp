// The device lowering that both vendors share.

#include "KernelEntry.h"
#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "KernelLaunch/Dialect/Transforms/Passes.h"
#include "WarpBuilder.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kl;

/// Tells the simulator which lanes an op names and which it reads. AMD's
/// instructions have no mask, so the lowered code cannot.
static void stateLanes(Operation *op, const DeviceTarget &target,
                       const LLVMTypeConverter &converter) {
  TypeSwitch<Operation *>(op).Case<ShuffleOp, VoteOp, WarpReduceOp, SyncWarpOp>(
      [&](auto warpOp) {
        ImplicitLocOpBuilder b(op->getLoc(), op);
        WarpBuilder warp(b, target, converter);
        Lanes lanes = warp.getLanes(warpOp.getMask(), warpOp.getWidth());
        Int source = target.getLane(b);
        if (auto shuffle = dyn_cast<ShuffleOp>(op))
          source = getShuffleSource(shuffle.getMode(), source,
                                    Int(b, shuffle.getLane()), lanes.width)
                       .lane;
        if (!isa<SyncWarpOp>(op))
          lanes.width =
              lanes.width.isAbove(32).select(lanes.width, lanes.width.like(32));
        callFunction(b, "__kl_expect_lanes", Type(),
                     {warp.getSegmentMembers(lanes).resize(64), source});
      });
}

/// Expands the cross-lane ops, which leaves other ops to rewrite in turn.
static void expandWarpOp(Operation *op, const DeviceTarget &target,
                         const LLVMTypeConverter &converter) {
  ImplicitLocOpBuilder b(op->getLoc(), op);
  WarpBuilder warp(b, target, converter);
  auto lanesOf = [&](auto warpOp) {
    return warp.getLanes(warpOp.getMask(), warpOp.getWidth());
  };
  TypeSwitch<Operation *>(op)
      .Case([&](ShuffleOp shuffle) {
        auto [value, inRange] =
            warp.shuffle({.mode = shuffle.getMode(),
                          .operand = Int(b, shuffle.getLane()),
                          .lanes = lanesOf(shuffle),
                          .needsFlag = !shuffle.getInRange().use_empty()},
                         shuffle.getValue());
        replaceOp(b, op, {value, inRange});
      })
      .Case([&](VoteOp vote) {
        replaceOp(b, op,
                  warp.vote(vote.getKind(), vote.getPredicate(), lanesOf(vote),
                            vote.getType()));
      })
      .Case([&](WarpReduceOp reduce) {
        replaceOp(b, op,
                  warp.reduce({.kind = reduce.getKind()}, reduce.getValue(),
                              lanesOf(reduce)));
      })
      .Case([&](SyncWarpOp sync) {
        target.syncLanes(b, warp.getSegmentMembers(lanesOf(sync)));
        op->erase();
      })
      .Case<gpu::SubgroupReduceOp, gpu::AllReduceOp>(
          [&](auto reduce) { replaceOp(b, op, warp.reduce(reduce)); })
      .Case([&](gpu::SubgroupBroadcastOp broadcast) {
        replaceOp(b, op,
                  warp.broadcast(broadcast.getSrc(), broadcast.getLane()));
      })
      .Case([&](gpu::SubgroupIdOp) {
        replaceOp(b, op,
                  (getThreadInBlock(b) / target.chip.waveSize).toIndex());
      })
      .Case([&](gpu::NumSubgroupsOp) {
        replaceOp(b, op, warp.getWarpsInBlock().toIndex());
      })
      .Case([&](gpu::SubgroupSizeOp) {
        replaceOp(b, op, Int::i32(b, target.chip.waveSize).toIndex());
      })
      .Case(
          [&](gpu::LaneIdOp) { replaceOp(b, op, target.getLane(b).toIndex()); })
      .Case([&](gpu::GlobalIdOp id) {
        gpu::Dimension dimension = id.getDimension();
        Value block = gpu::BlockIdOp::create(b, dimension);
        Value first = arith::MulIOp::create(
            b, block, gpu::BlockDimOp::create(b, dimension));
        Value thread = gpu::ThreadIdOp::create(b, dimension);
        replaceOp(b, op, arith::AddIOp::create(b, first, thread).getResult());
      });
}

template <typename Intrinsic, typename MathOp>
static bool raise(ImplicitLocOpBuilder &b, Operation *op) {
  auto intrinsic = dyn_cast<Intrinsic>(op);
  if (!intrinsic)
    return false;
  auto math = MathOp::create(b, op->getResultTypes(), op->getOperands());
  if (LLVM::bitEnumContainsAll(intrinsic.getFastmathFlags(),
                               LLVM::FastmathFlags::afn))
    math.setFastmath(arith::FastMathFlags::afn);
  replaceOp(b, op, math.getResult());
  return true;
}

/// The back ends have no library to call for these, so they take `math`'s way.
static bool raiseToMath(ImplicitLocOpBuilder &b, Operation *op) {
  return raise<LLVM::SinOp, math::SinOp>(b, op) ||
         raise<LLVM::CosOp, math::CosOp>(b, op) ||
         raise<LLVM::TanOp, math::TanOp>(b, op) ||
         raise<LLVM::TanhOp, math::TanhOp>(b, op) ||
         raise<LLVM::ExpOp, math::ExpOp>(b, op) ||
         raise<LLVM::Exp2Op, math::Exp2Op>(b, op) ||
         raise<LLVM::LogOp, math::LogOp>(b, op) ||
         raise<LLVM::Log2Op, math::Log2Op>(b, op) ||
         raise<LLVM::Log10Op, math::Log10Op>(b, op) ||
         raise<LLVM::PowOp, math::PowFOp>(b, op);
}

/// `memref`'s atomics promise no order, so they become what `atomicAdd` is.
/// Upstream's choice would write back AMD's L2 cache for each.
static void relax(Operation *op, StringRef deviceScope) {
  if (auto update = dyn_cast<LLVM::AtomicRMWOp>(op)) {
    update.setOrdering(LLVM::AtomicOrdering::monotonic);
    update.setSyncscope(deviceScope);
  } else if (auto exchange = dyn_cast<LLVM::AtomicCmpXchgOp>(op)) {
    exchange.setSuccessOrdering(LLVM::AtomicOrdering::monotonic);
    exchange.setSyncscope(deviceScope);
  }
}

/// C passes no integer narrower than `int` to `printf`.
static void promoteArguments(ImplicitLocOpBuilder &b, gpu::PrintfOp op) {
  for (OpOperand &argument : op.getArgsMutable()) {
    auto type = dyn_cast<IntegerType>(argument.get().getType());
    if (!type || type.getWidth() >= 32)
      continue;
    Value bits =
        castValue(b, argument.get(), b.getIntegerType(type.getWidth()));
    bool isSigned = type.getWidth() > 1 && !type.isUnsigned();
    argument.set(isSigned ? b.createOrFold<arith::ExtSIOp>(b.getI32Type(), bits)
                          : Int(b, bits).resize(32));
  }
}

namespace {
/// Rewrites the ops that upstream's patterns lack or get wrong.
class DeviceRewriter {
public:
  DeviceRewriter(gpu::GPUModuleOp module, const DeviceTarget &target,
                 const LLVMTypeConverter &converter)
      : symbols(module), target(target), converter(converter) {}

  LogicalResult rewrite(Operation *op) {
    ImplicitLocOpBuilder b(op->getLoc(), op);
    if (isa<gpu::ShuffleOp, gpu::RotateOp, gpu::WarpExecuteOnLane0Op>(op))
      return op->emitOpError("must be imported by --convert-gpu-to-kl first");
    if (isa<vector::PrintOp>(op))
      return op->emitOpError("runs on the host; use gpu.printf in device code");
    if (isa_and_present<LLVM::LLVMDialect>(op->getDialect()) &&
        raiseToMath(b, op))
      return success();
    if (isa<memref::AllocOp, memref::AllocaOp>(op))
      return rewriteAllocation(b, op);
    if (auto dealloc = dyn_cast<memref::DeallocOp>(op)) {
      if (isSharedMemory(dealloc.getMemref().getType()))
        op->erase();
      return success();
    }
    if (foldSize<gpu::BlockDimOp>(b, op, &Kernel::getKnownBlock) ||
        foldSize<gpu::GridDimOp>(b, op, &Kernel::getKnownGrid))
      return success();
    if (auto print = dyn_cast<gpu::PrintfOp>(op))
      promoteArguments(b, print);
    target.rewrite(b, op, converter);
    return success();
  }

private:
  template <typename SizeOp>
  static bool foldSize(ImplicitLocOpBuilder &b, Operation *op,
                       std::optional<Dims> (Kernel::*getKnown)() const) {
    auto size = dyn_cast<SizeOp>(op);
    Kernel kernel = size ? getEnclosingKernel(op->getBlock()) : Kernel();
    std::optional<Dims> dims = kernel ? (kernel.*getKnown)() : std::nullopt;
    if (dims)
      replaceOp(b, op,
                Int::i64(b, (*dims)[llvm::to_underlying(size.getDimension())])
                    .toIndex());
    return dims.has_value();
  }

  /// A shared buffer is one variable that all threads of a block see.
  LogicalResult rewriteAllocation(ImplicitLocOpBuilder &b, Operation *op) {
    auto type = cast<MemRefType>(op->getResultTypes().front());
    if (!isSharedMemory(type))
      return success();
    Type element = converter.convertType(type.getElementType());
    if (!type.hasStaticShape() || !type.getLayout().isIdentity() || !element)
      return op->emitOpError()
             << "needs a static shape and the identity layout in workgroup "
                "memory, got "
             << type << "; see gpu.dynamic_shared_memory";
    OpBuilder detached(b.getContext());
    auto alignment = op->getAttrOfType<IntegerAttr>("alignment");
    auto global = LLVM::GlobalOp::create(
        detached, b.getLoc(),
        LLVM::LLVMArrayType::get(element, type.getNumElements()),
        /*isConstant=*/false, LLVM::Linkage::Internal, "kl_shared", Attribute(),
        alignment ? alignment.getInt() : 0, sharedAddressSpace);
    symbols.insert(global, symbols.getOp()->getRegion(0).front().begin());
    Value buffer = MemRefDescriptor::fromStaticShape(
        b, b.getLoc(), converter, type, LLVM::AddressOfOp::create(b, global));
    replaceOp(b, op, buffer);
    return success();
  }

  SymbolTable symbols;
  const DeviceTarget &target;
  const LLVMTypeConverter &converter;
};
} // namespace

/// An empty shared array stands for the dynamic area, which the assemblers know
/// by its being external.
static void finishVariable(LLVM::GlobalOp global) {
  global.setAlignment(getVariableAlignment(global.getType(),
                                           global.getAlignment().value_or(0)));
  if (global.getAddrSpace() != sharedAddressSpace)
    return;
  bool isDynamic = storageOf(global.getType()).bytes == 0;
  global.setLinkage(isDynamic ? LLVM::Linkage::External
                              : LLVM::Linkage::Internal);
  if (isDynamic) {
    global.removeValueAttr();
    global.getInitializerRegion().getBlocks().clear();
  }
}

/// The host may write the variable, so its initial value says nothing of it.
static void exposeVariable(LLVM::GlobalOp global, DictionaryAttr marks) {
  for (StringRef name : {attr::visible, attr::exported})
    if (Attribute mark = marks.get(name))
      global->setAttr(name, mark);
  if (isExternalVariable(global))
    return;
  if (!global.getValueOrNull() && !global.getInitializerBlock())
    global.setValueAttr(LLVM::ZeroAttr::get(global.getContext()));
  global.setLinkage(LLVM::Linkage::External);
  global.setExternallyInitialized(true);
}

LogicalResult mlir::kl::lowerDevice(gpu::GPUModuleOp module,
                                    const DeviceTarget &target,
                                    bool statesLanes) {
  MLIRContext *context = module.getContext();
  LLVMTypeConverter converter(context, target.getOptions(context));
  target.addTypeConversions(converter);

  for (Kernel kernel : getKernels(module))
    if (!kernel.isExternal() &&
        failed(lowerKernelEntry(kernel, target, converter)))
      return failure();
  module.walk([&](Operation *op) {
    if (!isa_and_present<KLDialect, gpu::GPUDialect>(op->getDialect()) ||
        op == module)
      return;
    if (statesLanes)
      stateLanes(op, target, converter);
    expandWarpOp(op, target, converter);
  });
  expandUnrankedCopies(module);
  DeviceRewriter rewriter(module, target, converter);
  if (module
          .walk([&](Operation *op) -> WalkResult {
            return op == module ? success() : rewriter.rewrite(op);
          })
          .wasInterrupted())
    return failure();

  // Conversion drops a variable's attributes.
  DenseMap<StringAttr, DictionaryAttr> exposed;
  for (Operation &op : *module.getBody())
    if ((op.hasAttr(attr::visible) || op.hasAttr(attr::exported)) &&
        getVariableStorage(&op))
      exposed[SymbolTable::getSymbolName(&op)] =
          op.getDiscardableAttrDictionary();

  DenseSet<Operation *> ownAtomics;
  module.walk([&](Operation *op) {
    if (isa<LLVM::AtomicRMWOp, LLVM::AtomicCmpXchgOp>(op))
      ownAtomics.insert(op);
  });

  auto addPatterns = [&](RewritePatternSet &patterns, ConversionTarget &legal) {
    target.addPatterns(converter, patterns, legal);
  };
  if (failed(lowerToLLVM(module, converter, addPatterns, nameOf(target.chip))))
    return failure();

  module.walk([&](Operation *op) {
    if (auto global = dyn_cast<LLVM::GlobalOp>(op)) {
      finishVariable(global);
      if (DictionaryAttr marks = exposed.lookup(global.getSymNameAttr()))
        exposeVariable(global, marks);
    }
    // Without this, LLVM may move a call that shuffles into a branch.
    if (auto function = dyn_cast<LLVM::LLVMFuncOp>(op);
        function && !function.isExternal())
      function.setConvergent(true);
    if (!ownAtomics.contains(op))
      relax(op, target.getDeviceScope());
    target.finish(op);
  });
  return success();
}
