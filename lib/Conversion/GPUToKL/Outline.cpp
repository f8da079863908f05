// Upstream's outliner copies each body into a module of its own, and loses a
// launch's cluster. This one moves all bodies into one module.

#include "Common/LowerToLLVM.h"
#include "Import.h"
#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::kl;

template <typename IndexOp>
static void replaceWithIndexOps(ImplicitLocOpBuilder &b, gpu::KernelDim3 dims) {
  using enum gpu::Dimension;
  for (auto [value, dimension] :
       {std::pair(dims.x, x), std::pair(dims.y, y), std::pair(dims.z, z)})
    if (!value.use_empty())
      value.replaceAllUsesWith(IndexOp::create(b, dimension));
}

static void replaceIndexArguments(ImplicitLocOpBuilder &b, gpu::LaunchOp op) {
  replaceWithIndexOps<gpu::BlockIdOp>(b, op.getBlockIds());
  replaceWithIndexOps<gpu::ThreadIdOp>(b, op.getThreadIds());
  replaceWithIndexOps<gpu::GridDimOp>(b, op.getGridSize());
  replaceWithIndexOps<gpu::BlockDimOp>(b, op.getBlockSize());
  if (std::optional<gpu::KernelDim3> ids = op.getClusterIds())
    replaceWithIndexOps<gpu::ClusterIdOp>(b, *ids);
  if (std::optional<gpu::KernelDim3> size = op.getClusterSize())
    replaceWithIndexOps<gpu::ClusterDimBlocksOp>(b, *size);
}

static DenseI32ArrayAttr getConstantSizes(gpu::KernelDim3 dims) {
  return getConstantDims({dims.x, dims.y, dims.z});
}

static void recordConstantSizes(Builder &b, gpu::LaunchOp op,
                                gpu::GPUFuncOp kernel) {
  kernel.setKnownBlockSizeAttr(
      getConstantSizes(op.getBlockSizeOperandValues()));
  kernel.setKnownGridSizeAttr(getConstantSizes(op.getGridSizeOperandValues()));
  if (std::optional<gpu::KernelDim3> cluster = op.getClusterSizeOperandValues())
    if (DenseI32ArrayAttr sizes = getConstantSizes(*cluster))
      kernel->setAttr(attr::clusterDims,
                      ClusterDimsAttr::get(b.getContext(), sizes.asArrayRef()));
}

/// Copies constants and shared variables into the body, and returns the other
/// values that it takes from the host.
static SmallVector<Value> isolateBody(gpu::LaunchOp op) {
  Region &body = op.getBody();
  SetVector<Value> used;
  getUsedValuesDefinedAbove(body, used);
  auto b = OpBuilder::atBlockBegin(&body.front());
  SmallVector<Value> arguments;
  for (Value value : used) {
    Operation *source = value.getDefiningOp();
    auto global = dyn_cast_if_present<memref::GetGlobalOp>(source);
    if ((source && source->hasTrait<OpTrait::ConstantLike>() &&
         !mayReferToSymbols(source)) ||
        (global && isSharedMemory(global.getType())))
      replaceAllUsesInRegionWith(value, b.clone(*source)->getResult(0), body);
    else
      arguments.push_back(value);
  }
  return arguments;
}

/// Moves the body of `op` into a new, detached kernel.
static gpu::GPUFuncOp extractKernel(gpu::LaunchOp op, StringRef name,
                                    ValueRange arguments) {
  ImplicitLocOpBuilder b(op.getLoc(), op.getContext());
  auto kernel = gpu::GPUFuncOp::create(
      b, name, b.getFunctionType(arguments.getTypes(), {}),
      TypeRange(ValueRange(op.getWorkgroupAttributions())),
      TypeRange(ValueRange(op.getPrivateAttributions())));
  kernel->setAttr(gpu::GPUDialect::getKernelFuncAttrName(), b.getUnitAttr());
  recordConstantSizes(b, op, kernel);

  Region &body = op.getBody();
  Block &entry = kernel.front();
  b.setInsertionPointToStart(&entry);
  replaceIndexArguments(b, op);
  auto attributions =
      body.getArguments().drop_front(op.getNumConfigRegionAttributes());
  for (auto [old, parameter] : llvm::zip_equal(
           llvm::concat<const Value>(llvm::to_vector(arguments),
                                     llvm::to_vector_of<Value>(attributions)),
           entry.getArguments()))
    replaceAllUsesInRegionWith(old, parameter, body);

  appendBody(kernel.getBody(), body);
  for (Block &block : kernel)
    if (auto terminator = dyn_cast<gpu::TerminatorOp>(block.back())) {
      b.setInsertionPoint(terminator);
      gpu::ReturnOp::create(b, terminator.getLoc());
      terminator.erase();
    }
  return kernel;
}

static void replaceWithLaunchFunc(gpu::LaunchOp op, gpu::GPUFuncOp kernel,
                                  ValueRange arguments) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Type tokenType = op.getAsyncToken() ? op.getAsyncToken().getType() : Type();
  op->replaceAllUsesWith(gpu::LaunchFuncOp::create(
      b, kernel, op.getGridSizeOperandValues(), op.getBlockSizeOperandValues(),
      op.getDynamicSharedMemorySize(), arguments, tokenType,
      op.getAsyncDependencies(), op.getClusterSizeOperandValues()));
  op.erase();
}

/// What the bodies of `launches` refer to on the host side, directly or not.
static DeviceSymbols::Set findUsedSymbols(ModuleOp module,
                                          ArrayRef<gpu::LaunchOp> launches) {
  DeviceSymbols symbols;
  DeviceSymbols::Set used;
  for (gpu::LaunchOp launch : launches)
    launch.getBody().walk([&](Operation *op) {
      forEachSymbolRef(op, [&](SymbolRefAttr reference) {
        if (Operation *symbol = symbols.getTables().lookupSymbolIn(
                module, reference.getRootReference()))
          used.insert_range(symbols.getReachable(symbol));
      });
    });
  return used;
}

/// Erases the host's copies of `copied` that only kernels used, as they may
/// hold device ops.
static LogicalResult eraseHostCopies(ModuleOp module,
                                     const DeviceSymbols::Set &copied) {
  DeviceSymbols symbols;
  DenseSet<Operation *> live;
  for (Operation &op : module.getOps()) {
    auto function = dyn_cast<FunctionOpInterface>(op);
    if (!isa<gpu::GPUModuleOp>(op) &&
        (!copied.contains(&op) || (function && function.isPublic())))
      live.insert_range(symbols.getReachable(&op));
  }
  for (Operation *symbol : copied) {
    auto global = dyn_cast<memref::GlobalOp>(symbol);
    if (!live.contains(symbol))
      symbol->erase();
    else if (global && !global.getConstant() &&
             !isSharedMemory(global.getType()))
      return global.emitError("a variable cannot be used both by the host and "
                              "inside gpu.launch; pass a device buffer");
  }
  return success();
}

LogicalResult mlir::kl::outlineLaunches(ModuleOp module) {
  SmallVector<gpu::LaunchOp> launches;
  SmallVector<SmallVector<Value>> arguments;
  module.walk([&](gpu::LaunchOp op) { launches.push_back(op); });
  if (launches.empty())
    return success();
  for (gpu::LaunchOp op : launches)
    if (failed(verifyRunsOnHost(op)))
      return failure();

  for (gpu::LaunchOp op : launches)
    arguments.push_back(isolateBody(op));
  DeviceSymbols::Set used = findUsedSymbols(module, launches);
  OpBuilder builder(module.getContext());
  auto kernels = gpu::GPUModuleOp::create(builder, launches.front().getLoc(),
                                          "outlined_kernels");
  SymbolTable(module).insert(kernels, module.getBody()->begin());
  module->setAttr(gpu::GPUDialect::getContainerModuleAttrName(),
                  builder.getUnitAttr());
  SymbolTable deviceSymbols(kernels);
  for (Operation *symbol : used)
    deviceSymbols.insert(symbol->clone());

  for (auto [op, captured] : llvm::zip_equal(launches, arguments)) {
    auto caller = op->getParentOfType<FunctionOpInterface>();
    std::string name = (caller ? caller.getName().str() : "") + "_kernel";
    gpu::GPUFuncOp kernel =
        extractKernel(op, op.getFunction().value_or(name), captured);
    deviceSymbols.insert(kernel);
    replaceWithLaunchFunc(op, kernel, captured);
  }
  return used.empty() ? success() : eraseHostCopies(module, used);
}
