// What the IR says about a kernel, whichever op and attributes say it.

#ifndef KERNELLAUNCH_DIALECT_IR_KERNEL_H
#define KERNELLAUNCH_DIALECT_IR_KERNEL_H

#include "KernelLaunch/Dialect/IR/KLDialect.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::kl {

/// The names under which a kernel holds its `kl` attributes.
namespace attr {
constexpr StringLiteral clusterDims = "kl.cluster_dims";
constexpr StringLiteral noCluster = "kl.no_cluster";
constexpr StringLiteral nonPortableCluster = "kl.non_portable_cluster";
constexpr StringLiteral launchBounds = "kl.launch_bounds";
constexpr StringLiteral amdgpu = "kl.amdgpu";
constexpr StringLiteral exported = "kl.export";

/// Upstream's names for `clusterDims`.
constexpr StringRef upstreamClusterDims[] = {
    "known_cluster_size", "gpu.known_cluster_size", "nvvm.cluster_dim"};

// Passes leave the rest for later passes to read.

/// The name that the user wrote, on a renamed kernel, or on a launch of a
/// kernel that was merged with its twin.
constexpr StringLiteral sourceName = "kl.source_name";
/// The type that launches use, on a kernel that we lowered to `llvm.func`.
constexpr StringLiteral sourceType = "kl.source_type";
/// On a device function or variable that something outside its image refers to.
constexpr StringLiteral visible = "kl.visible";
/// The `#gpu.object`s of a `gpu.module` that was a `gpu.binary`, and so only
/// declares its kernels.
constexpr StringLiteral objects = "kl.objects";
/// On a host function that may fail before it has waited for blocking ops.
constexpr StringLiteral mergedWaits = "kl.merged_waits";
/// On a kernel whose block size comes from its launches, and has no bounds.
constexpr StringLiteral inferredBlock = "kl.inferred_block";
/// Stands in for the body of a kernel that is being compiled elsewhere.
constexpr StringLiteral staticSharedBytes = "kl.static_shared_bytes";
} // namespace attr

/// A `gpu.func`, `func.func` or `llvm.func` that is marked as a kernel.
class Kernel {
public:
  Kernel() = default;

  /// Null unless `op` is a kernel.
  static Kernel from(Operation *op);

  explicit operator bool() const { return static_cast<bool>(function); }
  Operation *operator->() const { return function; }
  FunctionOpInterface getFunction() const { return function; }

  StringAttr getName() const;
  /// The name for messages, which renaming does not change.
  StringRef getSourceName() const;

  /// Whether it is only declared, for a CUDA C++ or HIP object to define.
  bool isExternal() const;

  /// Sizes that every launch has.
  std::optional<Dims> getKnownBlock() const;
  std::optional<Dims> getKnownGrid() const;
  std::optional<Dims> getClusterDims() const;

  bool forbidsCluster() const;
  bool allowsNonPortableCluster() const;

  /// Never null: the attribute, or one with no fields.
  LaunchBoundsAttr getLaunchBounds() const;
  AMDGPUAttr getAMDGPUTuning() const;

  /// The fewest and most threads that a block may have on `chip`.
  std::pair<int64_t, int64_t> getThreadRange(const Chip &chip) const;

  /// Adds a note that points at the kernel.
  InFlightDiagnostic noteOn(InFlightDiagnostic diagnostic) const;

private:
  std::optional<Dims> getDims(ArrayRef<StringRef> names) const;

  FunctionOpInterface function;
};

/// The kernels of a `gpu.module`, in order.
SmallVector<Kernel> getKernels(gpu::GPUModuleOp module);

inline bool isPrebuilt(Operation *module) {
  return module->hasAttr(attr::objects);
}

/// The C name of an exported kernel or variable, or null.
StringAttr getExportName(Operation *symbol);

LogicalResult verifyReturnsNothing(Kernel kernel);

/// Reports that `call` treats `kernel` as an ordinary function.
LogicalResult reportDirectCall(Operation *call, Kernel kernel);

/// Verifies a `kl.` attribute on any op.
LogicalResult verifyKernelAttribute(Operation *op, NamedAttribute attribute);

/// The chip's name, in the form that diagnostics take.
inline StringRef nameOf(const Chip &chip) { return chip.name; }

/// Null unless all three are positive constants.
DenseI32ArrayAttr getConstantDims(const MixedDims &dims);

/// Formats as "4 x 2 x 1".
std::string toString(const Dims &dims);

} // namespace mlir::kl

#endif
