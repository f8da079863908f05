// The lowering of upstream's dialects that host and device code share.

#ifndef KERNELLAUNCH_LIB_CONVERSION_COMMON_LOWERTOLLVM_H
#define KERNELLAUNCH_LIB_CONVERSION_COMMON_LOWERTOLLVM_H

#include "KernelLaunch/Conversion/HostABI.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Transforms/DialectConversion.h"

namespace mlir::kl {

/// A target's own math patterns rank between the intrinsics that are exact
/// everywhere, and upstream's generic ones.
constexpr unsigned mathLibraryBenefit = 10;

void insertCommonDialects(DialectRegistry &registry);

/// Lowers the contents of `module`, a `builtin.module` or `gpu.module`, to the
/// LLVM dialect, leaving nested `gpu.module`s as they are. An op that is left
/// is an error that names `targetName`.
LogicalResult
lowerToLLVM(Operation *module, const LLVMTypeConverter &converter,
            function_ref<void(RewritePatternSet &, ConversionTarget &)> addOwn,
            StringRef targetName);

/// Replaces `op`, casting each of `values` to the result that it stands for.
void replaceOp(ImplicitLocOpBuilder &b, Operation *op, ValueRange values = {});

/// Whether `op` is one of upstream's that become `kl` host ops.
inline bool isUpstreamHostOp(Operation *op) {
  return isa<gpu::AsyncOpInterface, gpu::HostRegisterOp, gpu::HostUnregisterOp,
             gpu::SetDefaultDeviceOp>(op);
}

/// Moves the ops of `source`'s entry to the end of `target`'s, and its other
/// blocks after them. The entry's arguments must have no uses.
inline void appendBody(Region &target, Region &source) {
  target.front().getOperations().splice(target.front().end(),
                                        source.front().getOperations());
  target.getBlocks().splice(target.end(), source.getBlocks(),
                            std::next(source.begin()), source.end());
}

/// The ops directly in `module`, less nested `gpu.module`s.
SmallVector<Operation *> getOwnOps(Operation *module);

/// Rewrites copies of unranked memrefs as ranked ones and a `cf.assert`.
void expandUnrankedCopies(Operation *module);

/// Rewrites loops, views, n-D vectors and the like as ops that have a direct
/// lowering.
LogicalResult expandHighLevelOps(Operation *module);

// The parts of that.

void addVectorExpansions(RewritePatternSet &patterns);
void addMemRefExpansions(RewritePatternSet &patterns);
bool needsFloatExpansion(Operation *op);
void addFloatExpansions(RewritePatternSet &patterns);
bool needsMathExpansion(Operation *op);
void addMathExpansions(RewritePatternSet &patterns);
/// Returns whether there may have been any.
bool expandComplexOps(Operation *module);

/// With `addStackPatterns`, keeps loops from using more stack each time round.
void boundStackUse(Operation *function);
void addStackPatterns(const LLVMTypeConverter &converter,
                      RewritePatternSet &patterns);

} // namespace mlir::kl

#endif
