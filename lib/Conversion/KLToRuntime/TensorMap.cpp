// Builds a TMA descriptor, which is then a value like any other.

#include "HostModule.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"

using namespace mlir;
using namespace mlir::kl;

/// As `CUtensorMapDataType` numbers them. A copy needs only the size of the
/// rest.
static std::optional<unsigned> getDataType(Type element) {
  if (element.isF16())
    return 6;
  if (element.isF32())
    return 7;
  if (element.isF64())
    return 8;
  if (element.isBF16())
    return 9;
  switch (element.isIntOrFloat() ? element.getIntOrFloatBitWidth() : 0) {
  case 8:
    return 0;
  case 16:
    return 1;
  case 32:
    return element.isUnsignedInteger() ? 2 : 3;
  case 64:
    return element.isUnsignedInteger() ? 4 : 5;
  default:
    return std::nullopt;
  }
}

/// The ranked descriptor that the op's unranked operand points to.
static MemRefDescriptor loadTensor(HostModule &host, ImplicitLocOpBuilder &b,
                                   nvgpu::TmaCreateDescriptorOp op,
                                   MemRefType type) {
  UnrankedMemRefDescriptor unranked(host.lower(b, op.getTensor()));
  host.require(b, Int(b, unranked.rank(b, b.getLoc())).equals(type.getRank()),
               op, Status::InvalidValue,
               "the tensor and its box differ in rank");
  return MemRefDescriptor(
      LLVM::LoadOp::create(b, host.converter.convertType(type),
                           unranked.memRefDescPtr(b, b.getLoc())));
}

LogicalResult mlir::kl::lowerTensorMap(HostModule &host,
                                       nvgpu::TmaCreateDescriptorOp op) {
  if (host.target.isHIP())
    return op.emitOpError() << "is for NVIDIA chips, but the target is "
                            << nameOf(*host.target.chips.front());
  Type element = op.getTensor().getType().getElementType();
  std::optional<unsigned> dataType = getDataType(element);
  if (!dataType)
    return op.emitOpError() << "cannot describe elements of " << element;
  if (op.getBoxDimensions().empty())
    return op.emitOpError("needs a box of at least one dim");
  if (failed(host.verifySDKHas(op.getLoc(), "GetDriverEntryPointByVersion")))
    return failure();

  ImplicitLocOpBuilder b(op.getLoc(), op);
  Location loc = op.getLoc();
  auto rank = static_cast<int64_t>(op.getBoxDimensions().size());
  SmallVector<int64_t> open(rank, ShapedType::kDynamic);
  auto type = MemRefType::get(
      open, element, b.getAttr<StridedLayoutAttr>(ShapedType::kDynamic, open));
  MemRefDescriptor tensor = loadTensor(host, b, op, type);
  host.require(b, Int(b, tensor.stride(b, loc, rank - 1)).equals(1), op,
               Status::InvalidValue, "the tensor's last stride is not 1");

  Storage area = {.bytes = 128, .alignment = 128};
  int64_t sizesAt = area.append({8 * rank, 8});
  int64_t stridesAt = area.append({8 * rank, 8});
  int64_t boxAt = area.append({4 * rank, 4});
  int64_t stepsAt = area.append({4 * rank, 4});
  Value map = host.getScratch(b, area);
  auto at = [&](int64_t offset) { return offsetPointer(b, map, offset); };
  // The driver lists dims from the innermost, and takes no stride for that.
  for (int64_t place = 0; place < rank; ++place) {
    int64_t dim = rank - 1 - place;
    auto store = [&](Int value, int64_t arrayAt) {
      LLVM::StoreOp::create(b, value,
                            at(arrayAt + (place * value.getBits() / 8)));
    };
    store(Int(b, tensor.size(b, loc, dim)), sizesAt);
    store(Int(b, tensor.stride(b, loc, dim)) * getElementBytes(b, type),
          stridesAt);
    store(Int::fromIndex(b, op.getBoxDimensions()[dim], 32), boxAt);
    store(Int::i32(b, 1), stepsAt);
  }

  Value encoder = host.call(b, "kl.find_encoder", host.pointerType);
  Int address(b, LLVM::PtrToIntOp::create(b, b.getI64Type(), encoder));
  host.require(b, address.differsFrom(0), op, Status::InvalidValue,
               "no driver that builds TMA descriptors was found");
  nvgpu::TensorMapDescriptorType result = op.getType();
  // The dialect numbers these as the driver does.
  auto number = [&](auto kind) {
    return Int::i32(b, llvm::to_underlying(kind));
  };
  SmallVector<Value> operands = {encoder,
                                 map,
                                 Int::i32(b, *dataType),
                                 Int::i32(b, rank),
                                 tensor.bufferPtr(b, loc, host.converter, type),
                                 at(sizesAt),
                                 at(stridesAt + 8),
                                 at(boxAt),
                                 at(stepsAt),
                                 number(result.getInterleave()),
                                 number(result.getSwizzle()),
                                 number(result.getL2promo()),
                                 number(result.getOob())};
  auto signature = LLVM::LLVMFunctionType::get(
      b.getI32Type(),
      llvm::to_vector(ValueRange(operands).drop_front().getTypes()));
  host.check(b, LLVM::CallOp::create(b, signature, operands).getResult(), op);
  replaceOp(b, op,
            LLVM::LoadOp::create(b, getPassedRecord(result), map).getResult());
  return success();
}
