#include "DeviceNames.h"
#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "KernelLaunch/Dialect/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/Support/xxhash.h"

#include <cmath>

namespace mlir::kl {
#define GEN_PASS_DEF_KLSHARDKERNELSPASS
#include "KernelLaunch/Dialect/Transforms/Passes.h.inc"
} // namespace mlir::kl

using namespace mlir;
using namespace mlir::kl;

namespace {
/// Kernels that must be in one image, and all that they use.
struct Group {
  DeviceSymbols::Set symbols;
  int64_t weight = 0;
  uint64_t nameHash = 0;
};
} // namespace

/// Whether copies of `symbol` in two images would behave unlike the original.
static bool hasIdentity(Operation *symbol) {
  if (auto global = dyn_cast<memref::GlobalOp>(symbol))
    return !global.getConstant() && !isSharedMemory(global.getType());
  if (auto global = dyn_cast<LLVM::GlobalOp>(symbol))
    return !global.getConstant() && global.getAddrSpace() != sharedAddressSpace;
  return static_cast<bool>(Kernel::from(symbol));
}

static std::vector<Group> formGroups(ArrayRef<Kernel> kernels) {
  DeviceSymbols symbols;
  llvm::IntEqClasses classes(kernels.size());
  DenseMap<Operation *, unsigned> firstUser;
  for (auto [index, kernel] : llvm::enumerate(kernels))
    for (Operation *symbol : symbols.getReachable(kernel.getFunction()))
      if (hasIdentity(symbol))
        classes.join(index, firstUser.try_emplace(symbol, index).first->second);
  classes.compress();

  // Even an empty kernel takes the back end and assembler some time.
  constexpr int64_t symbolWeight = 32;
  std::vector<Group> groups(classes.getNumClasses());
  for (auto [index, kernel] : llvm::enumerate(kernels)) {
    Group &group = groups[classes[index]];
    group.nameHash ^= llvm::xxh3_64bits(kernel.getName().getValue());
    for (Operation *symbol : symbols.getReachable(kernel.getFunction()))
      if (group.symbols.insert(symbol))
        group.weight += symbolWeight + symbols.getOpCount(symbol);
  }
  return groups;
}

static int64_t getWeight(ArrayRef<Group> groups) {
  int64_t weight = 0;
  for (const Group &group : groups)
    weight += group.weight;
  return weight;
}

/// Each shard pays a fixed cost, and the last to finish leaves cores idle. The
/// sum of the two is least when shards grow as the root of the total. Rounding
/// keeps the limit, and so the boundaries, steady under small edits.
static int64_t getWeightLimit(int64_t total) {
  constexpr double fixedCost = 512;
  return static_cast<int64_t>(llvm::bit_floor(static_cast<uint64_t>(
      std::sqrt(fixedCost * static_cast<double>(total)) * 1.5)));
}

/// Halves `groups` until the parts are light enough. Names, not weights, pick
/// each cut from those near the middle, so editing one kernel seldom moves one.
static void split(ArrayRef<Group> groups, int64_t limit,
                  SmallVectorImpl<ArrayRef<Group>> &shards) {
  int64_t total = getWeight(groups);
  if (groups.size() == 1 || total <= limit) {
    shards.push_back(groups);
    return;
  }
  size_t cut = 1;
  std::pair<int64_t, uint64_t> best = {INT64_MAX, 0};
  int64_t before = 0;
  for (size_t index = 1; index < groups.size(); ++index) {
    before += groups[index - 1].weight;
    int64_t imbalance = std::max(std::abs(total - 2 * before), total / 5);
    if (std::pair rank = {imbalance, groups[index].nameHash}; rank < best) {
      best = rank;
      cut = index;
    }
  }
  split(groups.take_front(cut), limit, shards);
  split(groups.drop_front(cut), limit, shards);
}

/// Fills each shard's module, copying what several of them use.
static void distribute(ArrayRef<ArrayRef<Group>> shards,
                       ArrayRef<gpu::GPUModuleOp> targets) {
  // By name, since several modules may declare one library function.
  SmallVector<llvm::MapVector<StringAttr, Operation *>> contents(shards.size());
  DenseMap<Operation *, unsigned> remainingUsers;
  for (auto [shard, content] : llvm::zip_equal(shards, contents))
    for (const Group &group : shard)
      for (Operation *symbol : group.symbols)
        if (content.try_emplace(SymbolTable::getSymbolName(symbol), symbol)
                .second)
          ++remainingUsers[symbol];

  for (auto [content, constTarget] : llvm::zip_equal(contents, targets)) {
    gpu::GPUModuleOp target = constTarget;
    Block *body = target.getBody();
    for (Operation *symbol : llvm::make_second_range(content)) {
      if (--remainingUsers[symbol] == 0)
        symbol->moveBefore(body, body->end());
      else
        body->push_back(symbol->clone());
    }
  }
}

namespace {
struct ShardKernels : kl::impl::KLShardKernelsPassBase<ShardKernels> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp root = getOperation();
    SmallVector<gpu::GPUModuleOp> modules;
    SmallVector<std::pair<LaunchOp, Operation *>> launches;
    SymbolTableCollection tables;
    root.walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (auto module = dyn_cast<gpu::GPUModuleOp>(op)) {
        modules.push_back(module);
        return WalkResult::skip();
      }
      if (auto launch = dyn_cast<LaunchOp>(op))
        launches.emplace_back(
            launch, tables.lookupNearestSymbolFrom(op, launch.getKernel()));
      return WalkResult::advance();
    });
    if (failed(verifyShardable(modules)))
      return signalPassFailure();

    legalizeDeviceNames(modules);
    SmallVector<Kernel> kernels;
    for (gpu::GPUModuleOp module : modules)
      llvm::append_range(kernels, getKernels(module));
    std::vector<Group> groups = formGroups(kernels);
    SmallVector<ArrayRef<Group>> shards;
    if (!groups.empty())
      split(groups, single ? INT64_MAX : getWeightLimit(getWeight(groups)),
            shards);

    OpBuilder builder(&getContext());
    SmallVector<gpu::GPUModuleOp> targets;
    for (auto [index, shard] : llvm::enumerate(shards))
      targets.push_back(gpu::GPUModuleOp::create(
          builder, shard.front().symbols.front()->getLoc(),
          "shard" + std::to_string(index)));
    distribute(shards, targets);

    for (gpu::GPUModuleOp module : modules)
      module.erase();
    SymbolTable rootSymbols(root);
    for (gpu::GPUModuleOp target : targets)
      rootSymbols.insert(target);
    for (auto [launch, kernel] : launches)
      launch.setKernelAttr(
          SymbolRefAttr::get(SymbolTable::getSymbolName(kernel->getParentOp()),
                             FlatSymbolRefAttr::get(kernel)));
  }

private:
  LogicalResult verifyShardable(ArrayRef<gpu::GPUModuleOp> modules) {
    for (gpu::GPUModuleOp module : modules)
      for (Operation &op : *module.getBody())
        if (!op.getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName()))
          return op.emitOpError("is not supported in a gpu.module, which "
                                "holds only functions and variables");
    WalkResult result = getOperation().walk([&](Operation *op) -> WalkResult {
      if (isa<gpu::LaunchFuncOp>(op))
        return op->emitOpError("must be imported by --convert-gpu-to-kl first");
      if (isa<ModuleOp>(op) && op != getOperation())
        return op->emitError("nested modules are not supported; move the "
                             "contents to the top module");
      return WalkResult::advance();
    });
    return failure(result.wasInterrupted());
  }
};
} // namespace
