#include "TensorCores.h"

#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "mlir/Conversion/GPUToNVVM/GPUToNVVMPass.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Conversion/NVGPUToNVVM/NVGPUToNVVM.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace mlir::kl;
using namespace mlir::nvgpu;

static Type repeatInStruct(Type member, int64_t count) {
  return LLVM::LLVMStructType::getLiteral(member.getContext(),
                                          SmallVector<Type>(count, member));
}

/// For each 64 rows, the 32-bit registers of one of the group's 128 threads.
static Type convertAccumulator(WarpgroupAccumulatorType type) {
  VectorType tile = type.getFragmented();
  Type element = tile.getElementType();
  if (tile.getRank() != 2 || !(element.isF32() || element.isInteger(32)))
    return {};
  int64_t registers = tile.getDimSize(1) / 2;
  return repeatInStruct(
      repeatInStruct(element, registers),
      llvm::divideCeilSigned(tile.getDimSize(0), int64_t(kWgmmaSizeM)));
}

LogicalResult mlir::kl::verifyAccumulators(gpu::GPUModuleOp module) {
  if (!module.getContext()->getLoadedDialect<NVGPUDialect>())
    return success();
  WalkResult result = module.walk([](Operation *op) -> WalkResult {
    for (Type type : op->getResultTypes())
      if (auto sums = dyn_cast<WarpgroupAccumulatorType>(type);
          sums && !convertAccumulator(sums))
        return op->emitOpError(
                   "needs an accumulator of two dims and of f32 or i32, got ")
               << sums.getFragmented();
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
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

namespace {
/// Upstream's pattern builds an invalid constant for `f16`.
struct LowerFragmentExtreme
    : ConvertOpToLLVMPattern<gpu::SubgroupMmaElementwiseOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(gpu::SubgroupMmaElementwiseOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    using enum gpu::MMAElementwiseOp;
    if ((op.getOpType() != MAXF && op.getOpType() != MINF) ||
        op.getArgs().size() != 2)
      return rewriter.notifyMatchFailure(op, "upstream lowers it");
    ImplicitLocOpBuilder b(op.getLoc(), rewriter);
    Value result = adaptor.getArgs()[0];
    auto registers = cast<LLVM::LLVMStructType>(result.getType()).getBody();
    for (int64_t index = 0; index < std::ssize(registers); ++index) {
      Value left = LLVM::ExtractValueOp::create(b, result, index);
      Value right =
          LLVM::ExtractValueOp::create(b, adaptor.getArgs()[1], index);
      Value chosen = op.getOpType() == MAXF
                         ? Value(LLVM::MaximumOp::create(b, left, right))
                         : LLVM::MinimumOp::create(b, left, right);
      result = LLVM::InsertValueOp::create(b, result, chosen, index);
    }
    rewriter.replaceOp(op, result);
    return success();
  }
};

/// Reaches an element through a variable, which LLVM turns back into registers
/// when the index is constant.
template <typename OpType>
struct LowerFragmentElement : ConvertOpToLLVMPattern<OpType> {
  using ConvertOpToLLVMPattern<OpType>::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(OpType op, typename OpType::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    if (op.getIndices().size() != 1)
      return rewriter.notifyMatchFailure(op, "a fragment has one dim");
    Value fragment = adaptor.getMatrix();
    Type element = this->getTypeConverter()->convertType(
        cast<gpu::MMAMatrixType>(op.getMatrix().getType()).getElementType());
    Type pointer = this->getPtrType();
    Location loc = op.getLoc();
    rewriter.setInsertionPointToStart(
        &op->template getParentOfType<FunctionOpInterface>().front());
    Value copy = LLVM::AllocaOp::create(
        rewriter, loc, pointer, fragment.getType(),
        LLVM::ConstantOp::create(rewriter, loc, rewriter.getI32Type(), 1));
    rewriter.setInsertionPoint(op);
    LLVM::StoreOp::create(rewriter, loc, fragment, copy);
    Value address = LLVM::GEPOp::create(rewriter, loc, pointer, element, copy,
                                        adaptor.getIndices());
    if constexpr (std::is_same_v<OpType, gpu::SubgroupMmaInsertThreadLocalOp>) {
      LLVM::StoreOp::create(rewriter, loc, adaptor.getValue(), address);
      rewriter.replaceOpWithNewOp<LLVM::LoadOp>(op, fragment.getType(), copy);
    } else {
      rewriter.replaceOpWithNewOp<LLVM::LoadOp>(op, element, address);
    }
    return success();
  }
};
} // namespace

void mlir::kl::addTensorCorePatterns(const LLVMTypeConverter &converter,
                                     RewritePatternSet &patterns) {
  populateGpuWMMAToNVVMConversionPatterns(converter, patterns);
  patterns.add<LowerFragmentExtreme,
               LowerFragmentElement<gpu::SubgroupMmaExtractThreadLocalOp>,
               LowerFragmentElement<gpu::SubgroupMmaInsertThreadLocalOp>>(
      converter, /*benefit=*/2);
  if (patterns.getContext()->getLoadedDialect<NVGPUDialect>())
    populateNVGPUToNVVMConversionPatterns(converter, patterns);
}

/// The most alignment that `op` needs of a shared tile, or 0 if it takes none.
static uint64_t getTileAlignment(Operation *op) {
  constexpr uint64_t fragmentBytes = 32;
  return llvm::StringSwitch<uint64_t>(op->getName().getStringRef())
      .StartsWith("gpu.subgroup_mma_", fragmentBytes)
      .StartsWith("nvvm.wmma", fragmentBytes)
      .StartsWith("nvgpu.tma.async", mostTileAlignment)
      .StartsWith("nvgpu.warpgroup", mostTileAlignment)
      .StartsWith("nvvm.cp.async.bulk", mostTileAlignment)
      .StartsWith("nvvm.tcgen05", mostTileAlignment)
      .StartsWith("nvvm.wgmma", mostTileAlignment)
      .Default(0);
}

TileKernels mlir::kl::findTileKernels(gpu::GPUModuleOp module) {
  DenseMap<Operation *, uint64_t> functions;
  module.walk([&](Operation *op) {
    if (uint64_t alignment = getTileAlignment(op)) {
      uint64_t &most = functions[op->getParentOfType<FunctionOpInterface>()];
      most = std::max(most, alignment);
    }
  });
  if (functions.empty())
    return {};
  DeviceSymbols symbols;
  TileKernels kernels;
  for (Kernel kernel : getKernels(module)) {
    uint64_t most = 0;
    for (Operation *symbol : symbols.getReachable(kernel.getFunction()))
      most = std::max(most, functions.lookup(symbol));
    if (most != 0)
      kernels.emplace_back(kernel.getName(), most);
  }
  return kernels;
}

void mlir::kl::alignTiles(gpu::GPUModuleOp module, const TileKernels &kernels) {
  DeviceSymbols symbols;
  for (auto [name, most] : kernels)
    for (Operation *symbol : symbols.getReachable(
             symbols.getTables().lookupSymbolIn(module, name))) {
      auto array = dyn_cast<LLVM::GlobalOp>(symbol);
      if (!array || array.getAddrSpace() != sharedAddressSpace)
        continue;
      // An empty one is the dynamic area.
      uint64_t bytes = storageOf(array.getType()).bytes;
      if (bytes != 0 && bytes < leastTileBytes)
        continue;
      uint64_t wanted =
          bytes == 0 ? most
                     : std::min(most, std::max<uint64_t>(llvm::bit_floor(bytes),
                                                         leastTileAlignment));
      array.setAlignment(std::max(wanted, array.getAlignment().value_or(0)));
    }
}
