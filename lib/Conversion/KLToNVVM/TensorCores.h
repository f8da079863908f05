#ifndef KERNELLAUNCH_LIB_CONVERSION_KLTONVVM_TENSORCORES_H
#define KERNELLAUNCH_LIB_CONVERSION_KLTONVVM_TENSORCORES_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"

namespace mlir::kl {

/// The LLVM types that upstream's `nvgpu` patterns expect, and do not export.
void addNVGPUTypeConversions(LLVMTypeConverter &converter);

/// For `gpu.subgroup_mma_*` and `nvgpu`.
void addTensorCorePatterns(const LLVMTypeConverter &converter,
                           RewritePatternSet &patterns);

} // namespace mlir::kl

#endif
