#ifndef KERNELLAUNCH_LIB_CONVERSION_KLTONVVM_NVGPU_H
#define KERNELLAUNCH_LIB_CONVERSION_KLTONVVM_NVGPU_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"

namespace mlir::kl {

/// The LLVM types that upstream's `nvgpu` patterns expect, and do not export.
void addNVGPUTypeConversions(LLVMTypeConverter &converter);

} // namespace mlir::kl

#endif
