// Copies a buffer in as few runtime calls as its strides allow.

#include "HostModule.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::kl;

namespace {
/// Where a part of the target and of the source begins.
using Addresses = std::array<Value, 2>;

struct Dimension {
  Int size;
  /// In bytes, for the target and the source.
  std::array<Int, 2> strides;
};

class CopyBuilder {
public:
  CopyBuilder(HostModule &host, ImplicitLocOpBuilder &b, MemcpyOp op)
      : host(host), b(b), op(op), buffers{op.getTarget(), op.getSource()},
        elementBytes(getElementBytes(b, op.getSource().getType())) {}

  void build() {
    Int shapesAgree = Int::constant(b, 1, 1);
    for (unsigned dim = 0; dim < op.getSource().getType().getRank(); ++dim) {
      dimensions.push_back({host.getSize(b, op.getSource(), dim)});
      shapesAgree = shapesAgree & dimensions.back().size.equals(
                                      host.getSize(b, op.getTarget(), dim));
    }
    host.require(b, shapesAgree, op, Status::InvalidValue,
                 "the buffers differ in size");
    if (isContiguous(buffers[0].getType()) &&
        isContiguous(buffers[1].getType()))
      return copyRuns(dimensions.size());

    for (auto [dim, dimension] : llvm::enumerate(dimensions))
      dimension.strides = {getStride(buffers[0], dim),
                           getStride(buffers[1], dim)};
    // The longest runs that turn out to have no gaps.
    Int isOpen = Int::constant(b, 1, 1);
    for (size_t dims : llvm::reverse(llvm::seq(dimensions.size() + 1))) {
      Int isLongest = isOpen & isPacked(dims);
      isLongest.guard([&] { copyRuns(dims); });
      isOpen = isOpen & ~isLongest;
    }
  }

private:
  Int getStride(TypedValue<MemRefType> buffer, unsigned dim) {
    int64_t fixed = buffer.getType().getStridesAndOffset().first[dim];
    if (ShapedType::isStatic(fixed))
      return elementBytes * fixed;
    MemRefDescriptor descriptor(host.lower(b, buffer));
    return Int(b, descriptor.stride(b, b.getLoc(), dim)) * elementBytes;
  }

  Int getRunBytes(size_t dims) {
    Int bytes = elementBytes;
    for (const Dimension &dimension : ArrayRef(dimensions).take_back(dims))
      bytes = bytes * dimension.size;
    return bytes;
  }

  /// Whether the last `dims` of both buffers have no gaps.
  Int isPacked(size_t dims) {
    Int packed = Int::constant(b, 1, 1);
    for (size_t inner = 0; inner < dims; ++inner)
      for (Int stride : dimensions[dimensions.size() - 1 - inner].strides)
        packed = packed & stride.equals(getRunBytes(inner));
    return packed;
  }

  void copyRuns(size_t dims) {
    // HIP cannot capture an empty copy.
    getRunBytes(dimensions.size()).differsFrom(0).guard([&] {
      copyEach(ArrayRef(dimensions).drop_back(dims), getRunBytes(dims),
               {host.getFirstElement(b, buffers[0]),
                host.getFirstElement(b, buffers[1])});
    });
  }

  void copyEach(ArrayRef<Dimension> outer, Int bytes, Addresses at) {
    if (outer.empty())
      return call("MemcpyAsync", {at[0], at[1], bytes});
    const Dimension &rows = outer.front();
    // One call takes a dim of runs, unless they overlap or lie far apart.
    Int hasPitch = Int::constant(b, 1, outer.size() == 1);
    for (Int stride : rows.strides)
      hasPitch = hasPitch & ~stride.isBelow(bytes) & ~stride.isAbove(INT32_MAX);
    hasPitch.guard([&] {
      call("Memcpy2DAsync",
           {at[0], rows.strides[0], at[1], rows.strides[1], bytes, rows.size});
    });
    (~hasPitch).guard([&] {
      auto loop =
          scf::ForOp::create(b, Int::i64(b, 0), rows.size, Int::i64(b, 1));
      OpBuilder::InsertionGuard restore(b);
      b.setInsertionPointToStart(loop.getBody());
      for (auto [address, stride] : llvm::zip_equal(at, rows.strides))
        address = LLVM::GEPOp::create(
            b, host.pointerType, b.getI8Type(), address,
            ValueRange{Int(b, loop.getInductionVar()) * stride});
      copyEach(outer.drop_front(), bytes, at);
    });
  }

  void call(StringRef name, SmallVector<Value> arguments) {
    constexpr unsigned directionFromPointers = 4;
    arguments.append({Int::i32(b, directionFromPointers),
                      host.lowerStream(b, op.getStream())});
    host.check(b, host.callRuntime(b, name, arguments), op);
  }

  HostModule &host;
  ImplicitLocOpBuilder &b;
  MemcpyOp op;
  std::array<TypedValue<MemRefType>, 2> buffers;
  Int elementBytes;
  SmallVector<Dimension> dimensions;
};
} // namespace

void mlir::kl::buildCopy(HostModule &host, ImplicitLocOpBuilder &b,
                         MemcpyOp op) {
  CopyBuilder(host, b, op).build();
}
