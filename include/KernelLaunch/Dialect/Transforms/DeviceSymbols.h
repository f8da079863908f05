// Who uses whom among the functions and variables of device code.

#ifndef KERNELLAUNCH_DIALECT_TRANSFORMS_DEVICESYMBOLS_H
#define KERNELLAUNCH_DIALECT_TRANSFORMS_DEVICESYMBOLS_H

#include "KernelLaunch/Dialect/IR/KernelABI.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::kl {

/// Caches what it finds, so the IR must not change while it is in use.
class DeviceSymbols {
public:
  using Set = llvm::SmallSetVector<Operation *, 8>;

  /// `symbol`, then everything that it refers to, directly or not.
  Set getReachable(Operation *symbol);

  /// The number of ops in `symbol`.
  int64_t getOpCount(Operation *symbol) { return summarize(symbol).opCount; }

  /// An upper bound on the static shared memory of one block of `kernel`.
  int64_t getStaticSharedBytes(Kernel kernel);

  bool usesGridBarrier(Kernel kernel);

  SymbolTableCollection &getTables() { return tables; }

private:
  struct Summary {
    SmallVector<Operation *, 2> uses;
    int64_t opCount = 0;
    int64_t sharedBytes = 0;
    bool hasGridBarrier = false;
  };

  const Summary &summarize(Operation *symbol);

  SymbolTableCollection tables;
  DenseMap<Operation *, Summary> summaries;
};

/// A host op that names a kernel or a device variable.
struct DeviceReference {
  Operation *user;
  Operation *symbol;

  /// Makes the op name `symbol` where it is now, in a top-level `gpu.module`.
  void update() const;
};

SmallVector<DeviceReference> findDeviceReferences(Operation *root);

/// The variables of `module` that the host can reach, and so registers.
SmallVector<Operation *> getRegisteredVariables(gpu::GPUModuleOp module);

/// Whether `module` defines anything, rather than only declaring kernels.
bool needsImage(gpu::GPUModuleOp module);

/// The modules directly in `host` that need an image.
inline SmallVector<gpu::GPUModuleOp> getShards(ModuleOp host) {
  return llvm::filter_to_vector(host.getOps<gpu::GPUModuleOp>(), needsImage);
}

/// The buffer that `buffer` is a view of, directly or not.
inline Value getViewRoot(Value buffer) {
  while (auto view = buffer.getDefiningOp<ViewLikeOpInterface>()) {
    if (view.getViewDest() != buffer)
      break;
    buffer = view.getViewSource();
  }
  return buffer;
}

/// A quick filter: searching every op's attributes costs as much as parsing.
bool mayReferToSymbols(Operation *op);

/// Calls `visit` on each symbol that `op` itself refers to.
void forEachSymbolRef(Operation *op, function_ref<void(SymbolRefAttr)> visit);

/// The alignment of a device variable. LLVM's optimiser takes any large array
/// to have 16 bytes, so it must be declared so.
int64_t getVariableAlignment(Type elementType, uint64_t requested);

/// The `llvm.align` of a workgroup attribution, or 0.
uint64_t getRequestedAlignment(gpu::GPUFuncOp function, unsigned index);

/// The span of the widest pattern in which tensor hardware swizzles a tile.
constexpr int64_t mostTileAlignment = 1024;
/// A tensor copy moves at least so many bytes, to an address aligned so.
constexpr int64_t leastTileBytes = 16;
constexpr int64_t leastTileAlignment = 128;

/// A `gpu.all_reduce` keeps one value for each warp, and the result.
constexpr int64_t allReduceScratchSlots = 33;

} // namespace mlir::kl

#endif
