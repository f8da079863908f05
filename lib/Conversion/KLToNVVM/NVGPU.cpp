#include "NVGPU.h"

#include "mlir/Conversion/NVGPUToNVVM/NVGPUToNVVM.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"

using namespace mlir;
using namespace mlir::nvgpu;

static Type repeatInStruct(Type member, int64_t count) {
  return LLVM::LLVMStructType::getLiteral(member.getContext(),
                                          SmallVector<Type>(count, member));
}

/// For each 64 rows, the 32-bit registers of one of the group's 128 threads.
static Type convertAccumulator(WarpgroupAccumulatorType type) {
  VectorType tile = type.getFragmented();
  Type element = tile.getElementType();
  if (tile.getRank() != 2 ||
      !(element.isF32() || element.isF16() || element.isInteger(32)))
    return {};
  int64_t registers = tile.getDimSize(1) * tile.getElementTypeBitWidth() / 64;
  return repeatInStruct(
      repeatInStruct(element, registers),
      llvm::divideCeilSigned(tile.getDimSize(0), int64_t(kWgmmaSizeM)));
}

void mlir::kl::addNVGPUTypeConversions(LLVMTypeConverter &converter) {
  converter.addConversion(convertAccumulator);
  converter.addConversion([&converter](Type type) -> std::optional<Type> {
    MLIRContext *context = type.getContext();
    if (isa<DeviceAsyncTokenType>(type))
      return IntegerType::get(context, 32);
    if (isa<MBarrierTokenType, WarpgroupMatrixDescriptorType>(type))
      return IntegerType::get(context, 64);
    if (isa<TensorMapDescriptorType>(type))
      return LLVM::LLVMPointerType::get(context);
    if (auto barriers = dyn_cast<MBarrierGroupType>(type))
      return converter.convertType(getMBarrierMemrefType(context, barriers));
    return std::nullopt;
  });
}
