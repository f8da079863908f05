#include "KernelLaunch/Dialect/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

namespace mlir::kl {
#define GEN_PASS_DEF_KLEXPANDMEMSETPASS
#include "KernelLaunch/Dialect/Transforms/Passes.h.inc"
} // namespace mlir::kl

using namespace mlir;
using namespace mlir::kl;

static constexpr int64_t fillThreads = 256;
static constexpr int64_t maxFillBlocks = 4096;

std::optional<uint8_t> mlir::kl::getRepeatedByte(Value value) {
  APInt bits;
  if (FloatAttr number; matchPattern(value, m_Constant(&number)))
    bits = number.getValue().bitcastToAPInt();
  else if (IntegerAttr number; matchPattern(value, m_Constant(&number)))
    bits = number.getValue();
  else
    return std::nullopt;
  if (bits.getBitWidth() % 8 != 0 || bits.getBitWidth() == 0 ||
      !bits.isSplat(8))
    return std::nullopt;
  return bits.extractBitsAsZExtValue(8, 0);
}

static bool isByteFill(MemsetOp op) {
  return isContiguous(op.getTarget().getType()) &&
         (op.getValue().getType().isSignlessInteger(8) ||
          getRepeatedByte(op.getValue()));
}

static Value countElements(ImplicitLocOpBuilder &b, Value buffer) {
  Value count = arith::ConstantIndexOp::create(b, 1);
  for (int64_t dim = 0; dim < cast<MemRefType>(buffer.getType()).getRank();
       ++dim)
    count = b.createOrFold<arith::MulIOp>(
        count, b.createOrFold<memref::DimOp>(buffer, dim));
  return count;
}

/// Stores `value` at the row-major `position` of `buffer`.
static void storeAt(ImplicitLocOpBuilder &b, Value value, Value buffer,
                    Value position) {
  int64_t rank = cast<MemRefType>(buffer.getType()).getRank();
  SmallVector<Value> indices(rank);
  for (int64_t dim = rank - 1; dim > 0; --dim) {
    Value size = b.createOrFold<memref::DimOp>(buffer, dim);
    indices[dim] = arith::RemUIOp::create(b, position, size);
    position = arith::DivUIOp::create(b, position, size);
  }
  if (rank > 0)
    indices[0] = position;
  memref::StoreOp::create(b, value, buffer, indices);
}

static gpu::GPUFuncOp buildFillKernel(ImplicitLocOpBuilder b, StringRef name,
                                      MemRefType type) {
  b.clearInsertionPoint();
  auto kernel = gpu::GPUFuncOp::create(
      b, name, b.getFunctionType({type, type.getElementType()}, {}));
  kernel->setAttr(gpu::GPUDialect::getKernelFuncAttrName(), b.getUnitAttr());
  b.setInsertionPointToStart(&kernel.front());
  Value buffer = kernel.getArgument(0);
  Value first = gpu::GlobalIdOp::create(b, gpu::Dimension::x);
  Value blocks = gpu::GridDimOp::create(b, gpu::Dimension::x);
  Value step = arith::MulIOp::create(
      b, blocks, arith::ConstantIndexOp::create(b, fillThreads));
  auto loop = scf::ForOp::create(b, first, countElements(b, buffer), step);
  gpu::ReturnOp::create(b);
  b.setInsertionPointToStart(loop.getBody());
  storeAt(b, kernel.getArgument(1), buffer, loop.getInductionVar());
  return kernel;
}

/// One dim spares the kernel its divisions.
static Value flatten(ImplicitLocOpBuilder &b, TypedValue<MemRefType> buffer) {
  MemRefType type = buffer.getType();
  if (type.getRank() < 2 || !type.getLayout().isIdentity())
    return buffer;
  SmallVector<ReassociationIndices> groups = {
      llvm::to_vector<2>(llvm::seq(type.getRank()))};
  return memref::CollapseShapeOp::create(b, Value(buffer), groups);
}

void mlir::kl::expandMemsets(ModuleOp module) {
  SmallVector<MemsetOp> fills;
  module.walk([&](MemsetOp op) {
    if (!isByteFill(op))
      fills.push_back(op);
  });
  if (fills.empty())
    return;

  ImplicitLocOpBuilder b(fills.front().getLoc(), module.getContext());
  auto kernels = gpu::GPUModuleOp::create(b, "kl_fills");
  SymbolTable(module).insert(kernels);
  DenseMap<Type, SymbolRefAttr> kernelForType;
  for (MemsetOp op : fills) {
    b.setLoc(op.getLoc());
    b.setInsertionPoint(op);
    Value buffer = flatten(b, op.getTarget());
    SymbolRefAttr &kernel = kernelForType[buffer.getType()];
    if (!kernel) {
      std::string name = "kl_fill_" + std::to_string(kernelForType.size());
      kernels.getBody()->push_back(
          buildFillKernel(b, name, cast<MemRefType>(buffer.getType())));
      kernel = SymbolRefAttr::get(kernels.getNameAttr(),
                                  FlatSymbolRefAttr::get(b.getContext(), name));
    }
    Value needed = b.createOrFold<arith::CeilDivUIOp>(
        countElements(b, buffer),
        arith::ConstantIndexOp::create(b, fillThreads));
    Value blocks = b.createOrFold<arith::MinUIOp>(
        needed, arith::ConstantIndexOp::create(b, maxFillBlocks));
    OpFoldResult one = b.getIndexAttr(1);
    LaunchShape shape = {.grid = {blocks, one, one},
                         .block = {b.getIndexAttr(fillThreads), one, one}};
    LaunchOp::create(b, kernel, ConfigureOp::create(b, shape, op.getStream()),
                     ValueRange{buffer, op.getValue()});
    op.erase();
  }
}

namespace {
struct ExpandMemset : kl::impl::KLExpandMemsetPassBase<ExpandMemset> {
  void runOnOperation() override { expandMemsets(getOperation()); }
};
} // namespace
