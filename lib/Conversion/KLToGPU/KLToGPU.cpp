#include "Common/Int.h"
#include "Common/LaneMath.h"
#include "Common/VendorAttributes.h"
#include "KernelLaunch/Conversion/Passes.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::kl {
#define GEN_PASS_DEF_CONVERTKLTOGPUPASS
#include "KernelLaunch/Conversion/Passes.h.inc"
} // namespace mlir::kl

using namespace mlir;
using namespace mlir::kl;

static LogicalResult refuse(Operation *op, const Twine &what) {
  return op->emitError() << "upstream's gpu dialect cannot express " << what
                         << "; lower with --kl-lower instead";
}

static bool isDefault(Value stream) {
  return !stream || isa_and_present<DefaultStreamOp, StreamFromPoolOp>(
                        stream.getDefiningOp());
}

/// Upstream lowers memory ops only in their asynchronous form.
static LogicalResult
exportAndWait(ImplicitLocOpBuilder &b, Operation *op, Value stream,
              function_ref<Operation *(Type, Value)> buildAfterToken) {
  if (!isDefault(stream))
    return refuse(op, "a memory op on a given stream");
  Type tokenType = b.getType<gpu::AsyncTokenType>();
  Value start = gpu::WaitOp::create(b, tokenType, ValueRange()).getAsyncToken();
  ResultRange results = buildAfterToken(tokenType, start)->getResults();
  gpu::WaitOp::create(b, Type(), results.back());
  op->replaceAllUsesWith(results.drop_back());
  return success();
}

static gpu::KernelDim3 toValues(ImplicitLocOpBuilder &b,
                                const MixedDims &dims) {
  SmallVector<Value> values =
      getValueOrCreateConstantIndexOp(b, b.getLoc(), dims);
  return {values[0], values[1], values[2]};
}

static LogicalResult exportLaunch(ImplicitLocOpBuilder &b, LaunchOp op) {
  auto config = op.getConfig().getDefiningOp<ConfigureOp>();
  if (op.getStatus())
    return refuse(op, "a launch's status");
  if (op.getCallee())
    return refuse(op, "a kernel that is chosen at run time");
  if (!config)
    return refuse(op, "a configuration that is chosen at run time");
  if (config.getCooperative())
    return refuse(op, "a cooperative launch");
  // Its lowering drops a stream operand and runs the kernel elsewhere.
  if (!isDefault(config.getStream()))
    return refuse(op, "a launch on a given stream");

  LaunchShape shape = config.getShape();
  Kernel kernel = Kernel::from(
      SymbolTable::lookupNearestSymbolFrom(op, op.getKernelAttr()));
  if (std::optional<Dims> fixed = kernel.getClusterDims();
      fixed && !shape.cluster)
    shape.cluster = {b.getIndexAttr((*fixed)[0]), b.getIndexAttr((*fixed)[1]),
                     b.getIndexAttr((*fixed)[2])};
  std::optional<gpu::KernelDim3> cluster;
  if (shape.cluster)
    cluster = toValues(b, *shape.cluster);
  Value sharedBytes;
  if (shape.sharedBytes)
    sharedBytes = Int::fromIndex(b, shape.sharedBytes, 32);

  Int hasBlocks = Int::constant(b, 1, 1);
  for (OpFoldResult size : shape.grid)
    hasBlocks = hasBlocks & Int::fromIndex(b, size, 64).differsFrom(0);
  hasBlocks.guard([&] {
    gpu::KernelDim3 grid = toValues(b, shape.grid);
    gpu::KernelDim3 block = toValues(b, shape.block);
    gpu::LaunchFuncOp::create(b, op.getKernelAttr(), grid, block, sharedBytes,
                              op.getArguments(), /*asyncObject=*/Value(),
                              cluster);
  });
  op->getParentOfType<ModuleOp>()->setAttr(
      gpu::GPUDialect::getContainerModuleAttrName(), b.getUnitAttr());
  return success();
}

/// The width of a warp op that upstream's shuffle can serve.
template <typename WarpOp>
static FailureOr<Int> getPlainWidth(ImplicitLocOpBuilder &b, WarpOp op) {
  Type type = op.getValue().getType();
  auto vector = dyn_cast<VectorType>(type);
  if (op.getMask())
    return refuse(op, "a lane mask");
  if ((vector && vector.getRank() != 1) ||
      !getElementTypeOrSelf(type).isSignlessIntOrFloat())
    return refuse(op, "a shuffle of this type");
  Int width = op.getWidth() ? Int(b, op.getWidth()) : Int::i32(b, 32);
  if (width.getConstant().value_or(64) > 32)
    return refuse(op, "a width that is above 32 or chosen at run time");
  return width;
}

/// Only `idx` over a whole warp means the same on both of upstream's back ends.
static LogicalResult exportShuffle(ImplicitLocOpBuilder &b, ShuffleOp op) {
  FailureOr<Int> width = getPlainWidth(b, op);
  if (failed(width))
    return failure();
  Value laneIndex = gpu::LaneIdOp::create(b, /*upper_bound=*/nullptr);
  ShuffleSource source =
      getShuffleSource(op.getMode(), Int::fromIndex(b, laneIndex, 32),
                       Int(b, op.getLane()), *width);
  auto shuffle = gpu::ShuffleOp::create(b, op.getValue(), source.lane,
                                        width->like(32), gpu::ShuffleMode::IDX);
  op->replaceAllUsesWith(
      ValueRange{shuffle.getShuffleResult(), source.inRange});
  return success();
}

/// Upstream's pipelines do not lower its own reduction over a segment.
static LogicalResult exportReduce(ImplicitLocOpBuilder &b, WarpReduceOp op) {
  FailureOr<Int> width = getPlainWidth(b, op);
  if (failed(width))
    return failure();
  Value total = op.getValue();
  for (int32_t step = 1; uint64_t(step) < width->getConstant(); step *= 2) {
    auto other =
        gpu::ShuffleOp::create(b, total, step, 32, gpu::ShuffleMode::XOR);
    total = combine(b, op.getKind(), total, other.getShuffleResult());
  }
  op.replaceAllUsesWith(total);
  return success();
}

static LogicalResult exportOp(Operation *op) {
  ImplicitLocOpBuilder b(op->getLoc(), op);
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](LaunchOp launch) { return exportLaunch(b, launch); })
      .Case([&](ShuffleOp shuffle) { return exportShuffle(b, shuffle); })
      .Case([&](WarpReduceOp reduce) { return exportReduce(b, reduce); })
      .Case([&](SynchronizeOp wait) -> LogicalResult {
        if (wait.getStatus())
          return refuse(op, "a wait's status");
        // Every exported op has already blocked the host.
        return isDefault(wait.getStream())
                   ? success()
                   : refuse(op, "a wait for a given stream");
      })
      .Case([&](HostRegisterOp registration) {
        return success(
            gpu::HostRegisterOp::create(b, registration.getBuffer()));
      })
      .Case([&](HostUnregisterOp registration) {
        return success(
            gpu::HostUnregisterOp::create(b, registration.getBuffer()));
      })
      .Case([&](SetDeviceOp choice) {
        return success(gpu::SetDefaultDeviceOp::create(b, choice.getDevice()));
      })
      .Case([&](AllocOp alloc) {
        if (alloc.getManaged())
          return refuse(op, "a managed buffer that kl.free releases");
        return exportAndWait(
            b, op, alloc.getStream(), [&](Type type, Value token) {
              return gpu::AllocOp::create(b, alloc.getType(), type, token,
                                          alloc.getSizes(), ValueRange());
            });
      })
      .Case([&](FreeOp free) {
        return exportAndWait(
            b, op, free.getStream(), [&](Type type, Value token) {
              return gpu::DeallocOp::create(b, type, token, free.getBuffer());
            });
      })
      .Case([&](MemcpyOp copy) {
        return exportAndWait(
            b, op, copy.getStream(), [&](Type type, Value token) {
              return gpu::MemcpyOp::create(b, type, token, copy.getTarget(),
                                           copy.getSource());
            });
      })
      .Case([&](MemsetOp fill) {
        return exportAndWait(
            b, op, fill.getStream(), [&](Type type, Value token) {
              return gpu::MemsetOp::create(b, type, token, fill.getTarget(),
                                           fill.getValue());
            });
      })
      .Default([](Operation *other) {
        return refuse(other, "'" + other->getName().getStringRef() + "'");
      });
}

/// Bounds go to both vendors' attributes; each back end reads its own.
static LogicalResult exportAttributes(Kernel kernel) {
  if (kernel.allowsNonPortableCluster())
    return refuse(kernel.getFunction(), attr::nonPortableCluster);
  for (StringRef name : {attr::amdgpu, attr::exported})
    if (kernel->hasAttr(name))
      return refuse(kernel.getFunction(), name);
  if (kernel.isExternal())
    return refuse(kernel.getFunction(), "a kernel in another object");
  Builder b(kernel->getContext());
  if (auto cluster = kernel->getAttrOfType<ClusterDimsAttr>(attr::clusterDims))
    kernel->setAttr(isa<gpu::GPUFuncOp>(*kernel.getFunction())
                        ? "known_cluster_size"
                        : "nvvm.cluster_dim",
                    toAttribute(b, cluster.getDims()));
  setNVVMBounds(kernel, kernel.getFunction());
  kernel->setAttr(
      "rocdl.max_flat_work_group_size",
      b.getI32IntegerAttr(kernel.getLaunchBounds().getMaxThreads().value_or(
          maxThreadsInBlock)));
  for (StringRef name : {attr::clusterDims, attr::noCluster, attr::launchBounds,
                         attr::sourceName})
    kernel->removeAttr(name);
  return success();
}

namespace {
struct KLToGPU : kl::impl::ConvertKLToGPUPassBase<KLToGPU> {
  void runOnOperation() override {
    SmallVector<Operation *> ops;
    SmallVector<Operation *> descriptions;
    SmallVector<Kernel> kernels;
    getOperation().walk([&](Operation *op) {
      if (isa<ConfigureOp, DefaultStreamOp>(op))
        descriptions.push_back(op);
      else if (isa_and_present<KLDialect>(op->getDialect()))
        ops.push_back(op);
      else if (Kernel kernel = Kernel::from(op))
        kernels.push_back(kernel);
    });
    for (Operation *op : ops) {
      if (failed(exportOp(op)))
        return signalPassFailure();
      op->erase();
    }
    for (Operation *op : llvm::reverse(descriptions)) {
      if (!op->use_empty()) {
        (void)refuse(op, "a configuration or stream that is passed on");
        return signalPassFailure();
      }
      op->erase();
    }
    for (Kernel kernel : kernels)
      if (failed(exportAttributes(kernel)))
        return signalPassFailure();
  }
};
} // namespace
