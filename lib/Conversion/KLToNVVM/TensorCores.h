#ifndef KERNELLAUNCH_LIB_CONVERSION_KLTONVVM_TENSORCORES_H
#define KERNELLAUNCH_LIB_CONVERSION_KLTONVVM_TENSORCORES_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::kl {

/// The LLVM types that upstream's `nvgpu` patterns expect, and do not export.
void addNVGPUTypeConversions(LLVMTypeConverter &converter);

/// For `gpu.subgroup_mma_*` and `nvgpu`.
void addTensorCorePatterns(const LLVMTypeConverter &converter,
                           RewritePatternSet &patterns);

/// The kernels that copy or multiply whole tiles of shared memory.
SmallVector<StringAttr> findTileKernels(gpu::GPUModuleOp module);

/// Aligns the shared arrays of those kernels, once lowered, as the hardware
/// needs: to 128 bytes, or to the span of a swizzle pattern.
void alignTiles(gpu::GPUModuleOp module, ArrayRef<StringAttr> kernels);

} // namespace mlir::kl

#endif
