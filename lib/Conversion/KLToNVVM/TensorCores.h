#ifndef KERNELLAUNCH_LIB_CONVERSION_KLTONVVM_TENSORCORES_H
#define KERNELLAUNCH_LIB_CONVERSION_KLTONVVM_TENSORCORES_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::kl {

/// The LLVM types that upstream's `nvgpu` patterns expect, and do not export.
void addNVGPUTypeConversions(LLVMTypeConverter &converter);

/// Refuses the accumulators that upstream's patterns cannot lower.
LogicalResult verifyAccumulators(gpu::GPUModuleOp module);

/// For `gpu.subgroup_mma_*` and `nvgpu`.
void addTensorCorePatterns(const LLVMTypeConverter &converter,
                           RewritePatternSet &patterns);

/// The kernels that copy or multiply whole tiles of shared memory, each with
/// the most alignment that a tile of theirs can need.
using TileKernels = SmallVector<std::pair<StringAttr, uint64_t>>;
TileKernels findTileKernels(gpu::GPUModuleOp module);

/// Aligns the shared arrays of those kernels, once lowered, as the hardware
/// needs: to a fragment, to 128 bytes, or to the span of a swizzle pattern.
void alignTiles(gpu::GPUModuleOp module, const TileKernels &kernels);

} // namespace mlir::kl

#endif
