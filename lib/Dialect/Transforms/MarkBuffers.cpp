#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "Specialize.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::kl;

namespace {
enum class Access : uint8_t { None, Reads, Writes };

/// What a kernel does to memory that other kernels or the host can reach.
struct Footprint {
  SmallVector<Access> arguments;
  Access variables = Access::None;
  /// Whether one thread may read what another wrote.
  bool synchronizes = false;
};
} // namespace

static bool isAllocation(Value buffer) {
  return isa_and_present<AllocOp, memref::AllocOp, memref::AllocaOp>(
      buffer.getDefiningOp());
}

/// Fails unless it is plain which buffer `effect` is on.
static LogicalResult record(Footprint &footprint, gpu::GPUFuncOp kernel,
                            const MemoryEffects::EffectInstance &effect) {
  if (!effect.getValue())
    return failure();
  Value root = getViewRoot(effect.getValue());
  auto type = dyn_cast<BaseMemRefType>(root.getType());
  if (isAllocation(root) || (type && isSharedMemory(type)))
    return success();
  Access *access = nullptr;
  if (root.getDefiningOp<memref::GetGlobalOp>())
    access = &footprint.variables;
  if (auto argument = dyn_cast<BlockArgument>(root);
      argument && argument.getOwner() == &kernel.front())
    access = &footprint.arguments[argument.getArgNumber()];
  if (access)
    *access = std::max(*access, isa<MemoryEffects::Read>(effect.getEffect())
                                    ? Access::Reads
                                    : Access::Writes);
  return success(access);
}

/// Fails for a kernel that may reach other memory, or wait for another kernel.
static FailureOr<Footprint> findFootprint(gpu::GPUFuncOp kernel) {
  Footprint footprint = {SmallVector<Access>(kernel.front().getNumArguments())};
  SmallVector<MemoryEffects::EffectInstance> effects;
  WalkResult result = kernel.getBody().walk([&](Operation *op) -> WalkResult {
    if (isa<gpu::BarrierOp, gpu::AllReduceOp, gpu::SubgroupReduceOp, ShuffleOp,
            VoteOp, WarpReduceOp, SyncWarpOp>(op)) {
      footprint.synchronizes = true;
      return success();
    }
    if (isa<gpu::PrintfOp>(op) || op->getName().getStringRef() == "cf.assert")
      return success();
    if (isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp>(op) &&
        !op->use_empty())
      return failure();
    auto described = dyn_cast<MemoryEffectOpInterface>(op);
    if (!described)
      return success(op->hasTrait<OpTrait::HasRecursiveMemoryEffects>());
    effects.clear();
    described.getEffects(effects);
    return success(llvm::all_of(effects, [&](const auto &effect) {
      return succeeded(record(footprint, kernel, effect));
    }));
  });
  if (result.wasInterrupted())
    return failure();
  return footprint;
}

/// Whether `root` cannot be a buffer that its own function allocates.
static bool isOlder(Value root) {
  if (auto argument = dyn_cast<BlockArgument>(root))
    return argument.getOwner()->isEntryBlock() &&
           isa<FunctionOpInterface>(argument.getOwner()->getParentOp());
  return isa<memref::GetGlobalOp, VariableOp>(root.getDefiningOp());
}

static bool areApart(Value first, Value second) {
  first = getViewRoot(first);
  second = getViewRoot(second);
  if (!isAllocation(first))
    std::swap(first, second);
  return first != second && isAllocation(first) &&
         (isAllocation(second) || isOlder(second));
}

/// Whether nothing else that the kernel touches conflicts with the argument.
static bool isAlone(unsigned index, const Footprint &footprint,
                    LaunchOp launch) {
  auto conflicts = [&](Access other) {
    return other != Access::None &&
           std::max(other, footprint.arguments[index]) == Access::Writes;
  };
  Value own = launch.getArguments()[index];
  for (auto [other, value] : llvm::enumerate(launch.getArguments()))
    if (other != index && conflicts(footprint.arguments[other]) &&
        !areApart(own, value))
      return false;
  return !conflicts(footprint.variables) || isAllocation(getViewRoot(own));
}

static bool startsAllocation(Value buffer) {
  return skipCasts(buffer).getDefiningOp<AllocOp>() != nullptr;
}

void mlir::kl::markBuffers(gpu::GPUFuncOp kernel, ArrayRef<LaunchOp> launches) {
  using LLVM::LLVMDialect;
  // The runtimes promise 256 bytes, and no instruction gains from over 16.
  constexpr int64_t alignment = 16;
  Builder b(kernel.getContext());
  FailureOr<Footprint> footprint = findFootprint(kernel);
  for (auto [index, type] : llvm::enumerate(kernel.getArgumentTypes())) {
    if (!isa<MemRefType>(type))
      continue;
    if (!kernel.getArgAttr(index, LLVMDialect::getAlignAttrName()) &&
        llvm::all_of(launches, [&](LaunchOp launch) {
          return startsAllocation(launch.getArguments()[index]);
        }))
      kernel.setArgAttr(index, LLVMDialect::getAlignAttrName(),
                        b.getI64IntegerAttr(alignment));
    if (failed(footprint))
      continue;
    bool isWritten = footprint->arguments[index] == Access::Writes;
    // LLVM takes a barrier to leave a `noalias` buffer unchanged.
    if ((isWritten && footprint->synchronizes) ||
        !llvm::all_of(launches, [&](LaunchOp launch) {
          return isAlone(index, *footprint, launch);
        }))
      continue;
    // LLVM finds for itself which of these are only read.
    kernel.setArgAttr(index, LLVMDialect::getNoAliasAttrName(),
                      b.getUnitAttr());
  }
}
