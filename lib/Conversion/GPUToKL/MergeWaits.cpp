// Each blocking op is imported with a wait for the default stream. This drops
// those that a later one makes up for before the host can tell.

#include "Import.h"
#include "KernelLaunch/Dialect/IR/KernelABI.h"
#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace mlir::kl;

namespace {
/// How some code bears on work that the host has not waited for.
struct Summary {
  /// It may notice, or disturb, that work.
  bool observes = false;
  /// The runtime may read host memory as soon as it is called.
  bool readsHost = false;
  /// The work that it enqueues may write host memory.
  bool writesHost = false;
  bool hasWaits = false;

  void operator|=(const Summary &other) {
    observes |= other.observes;
    readsHost |= other.readsHost;
    writesHost |= other.writesHost;
    hasWaits |= other.hasWaits;
  }

  bool canRepeatWithoutWaits() const {
    return hasWaits && !observes && !(readsHost && writesHost);
  }
};
} // namespace

static bool mayBeOnHost(Value value) {
  Type type = value.getType();
  if (type.isIntOrIndexOrFloat() || isa<VectorType, ComplexType>(type))
    return false;
  return !isa<BaseMemRefType>(type) || !isa_and_present<AllocOp, VariableOp>(
                                           getViewRoot(value).getDefiningOp());
}

/// The host reads such a struct as it launches.
static bool takesStruct(LaunchOp launch, SymbolTableCollection &symbols) {
  auto kernel = symbols.lookupNearestSymbolFrom<FunctionOpInterface>(
      launch, launch.getKernelAttr());
  return llvm::any_of(llvm::seq(kernel.getNumArguments()), [&](unsigned index) {
    return getPointee(kernel, index);
  });
}

static Summary summarizeLaunch(LaunchOp launch,
                               SymbolTableCollection &symbols) {
  auto config = launch.getConfig().getDefiningOp<ConfigureOp>();
  return {.observes = !config || config.getStream() ||
                      config.getProgrammatic() || launch.getStatus() ||
                      launch.getCallee() || takesStruct(launch, symbols),
          .writesHost = llvm::any_of(launch.getArguments(), mayBeOnHost)};
}

namespace {
class WaitMerger {
public:
  explicit WaitMerger(DenseSet<Operation *> waits) : waits(std::move(waits)) {}

  void merge(Region &region) {
    if (region.empty())
      return;
    if (!region.hasOneBlock())
      moveOutOfCycles(region);
    for (Block &block : region)
      merge(block);
  }

private:
  Summary summarize(Operation *op) {
    if (waits.contains(op))
      return {.hasWaits = true};
    if (auto launch = dyn_cast<LaunchOp>(op))
      return summarizeLaunch(launch, symbols);
    if (auto copy = dyn_cast<MemcpyOp>(op))
      return {.observes = copy.getStream() != nullptr,
              .readsHost = mayBeOnHost(copy.getSource()),
              .writesHost = mayBeOnHost(copy.getTarget())};
    if (auto fill = dyn_cast<MemsetOp>(op))
      return {.observes = fill.getStream() != nullptr,
              .writesHost = mayBeOnHost(fill.getTarget())};
    if (auto alloc = dyn_cast<AllocOp>(op))
      return {.observes = alloc.getStream() != nullptr};
    if (auto free = dyn_cast<FreeOp>(op))
      return {.observes = free.getStream() != nullptr};
    // A variable of a loop ends with its round.
    if (isa<memref::AllocOp>(op) ||
        (isa<memref::AllocaOp>(op) &&
         isa<FunctionOpInterface>(op->getParentOp())))
      return {};
    if (isa<MemoryEffectOpInterface>(op) ||
        !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>())
      return {.observes = !isMemoryEffectFree(op)};
    Summary summary;
    for (Region &region : op->getRegions())
      for (Operation &inner : region.getOps())
        summary |= summarize(&inner);
    return summary;
  }

  void eraseWaitsIn(Operation *root) {
    root->walk([&](SynchronizeOp wait) {
      if (!waits.erase(wait))
        return;
      wait->getParentOfType<FunctionOpInterface>()->setAttr(
          attr::mergedWaits, UnitAttr::get(wait.getContext()));
      wait.erase();
    });
  }

  void addWait(OpBuilder &b, Location loc) {
    Value stream = DefaultStreamOp::create(b, loc);
    waits.insert(SynchronizeOp::create(b, loc, Type(), stream, ValueRange()));
  }

  /// For loops that are made of branches.
  void moveOutOfCycles(Region &region) {
    SmallVector<std::vector<Block *>> cycles;
    for (auto cycle = llvm::scc_begin(&region); !cycle.isAtEnd(); ++cycle)
      if (cycle.hasCycle())
        cycles.push_back(*cycle);
    for (const std::vector<Block *> &cycle : cycles) {
      Summary summary;
      for (Block *block : cycle) {
        summary.observes |= !isa<cf::BranchOp, cf::CondBranchOp>(block->back());
        for (Operation &op : *block)
          summary |= summarize(&op);
      }
      if (!summary.canRepeatWithoutWaits())
        continue;
      SmallPtrSet<Block *, 4> members(llvm::from_range, cycle);
      for (Block *block : cycle) {
        for (Operation &op : llvm::make_early_inc_range(*block))
          eraseWaitsIn(&op);
        for (BlockOperand &edge : block->back().getBlockOperands())
          if (!members.contains(edge.get()))
            waitOn(edge);
      }
    }
  }

  void waitOn(BlockOperand &edge) {
    Block *target = edge.get();
    Location loc = edge.getOwner()->getLoc();
    OpBuilder b(loc.getContext());
    Block *landing =
        b.createBlock(target, target->getArgumentTypes(),
                      SmallVector<Location>(target->getNumArguments(), loc));
    addWait(b, loc);
    cf::BranchOp::create(b, loc, target, landing->getArguments());
    edge.set(landing);
  }

  void merge(Block &block) {
    // The latest wait that nothing has needed yet.
    Operation *spare = nullptr;
    bool writesHost = false;
    bool isWaitedFor = false;
    for (Operation &op : block) {
      if (waits.contains(&op)) {
        if (spare)
          eraseWaitsIn(spare);
        spare = &op;
        isWaitedFor = true;
        continue;
      }
      Summary summary = summarize(&op);
      if (summary.observes || (summary.readsHost && writesHost)) {
        spare = nullptr;
        writesHost &= !isWaitedFor;
      }
      writesHost |= summary.writesHost;
      isWaitedFor &= !summary.writesHost;
      if (isa<LoopLikeOpInterface>(op) && summary.canRepeatWithoutWaits()) {
        eraseWaitsIn(&op);
        OpBuilder b(&block, std::next(op.getIterator()));
        addWait(b, op.getLoc());
        continue;
      }
      for (Region &region : op.getRegions())
        merge(region);
    }
  }

  DenseSet<Operation *> waits;
  SymbolTableCollection symbols;
};
} // namespace

void mlir::kl::mergeWaits(ModuleOp module, DenseSet<Operation *> waits) {
  if (waits.empty())
    return;
  WaitMerger merger(std::move(waits));
  for (auto function : module.getOps<FunctionOpInterface>())
    merger.merge(function.getFunctionBody());
}
