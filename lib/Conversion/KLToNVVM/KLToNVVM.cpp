#include "Common/VendorAttributes.h"
#include "GridBarrier.h"
#include "KLToDevice/DeviceTarget.h"
#include "KernelLaunch/Conversion/Passes.h"
#include "TensorCores.h"
#include "mlir/Conversion/GPUToNVVM/GPUToNVVMPass.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/NVVMToLLVM/NVVMToLLVM.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"

namespace mlir::kl {
#define GEN_PASS_DEF_CONVERTKLTONVVMPASS
#include "KernelLaunch/Conversion/Passes.h.inc"
} // namespace mlir::kl

using namespace mlir;
using namespace mlir::kl;

static NVVM::ShflKind toShflKind(ShuffleMode mode) {
  switch (mode) {
  case ShuffleMode::Idx:
    return NVVM::ShflKind::idx;
  case ShuffleMode::Up:
    return NVVM::ShflKind::up;
  case ShuffleMode::Down:
    return NVVM::ShflKind::down;
  case ShuffleMode::Xor:
    return NVVM::ShflKind::bfly;
  }
  llvm_unreachable("unknown shuffle mode");
}

static std::optional<NVVM::ReduxKind> toReduxKind(ReduceKind kind) {
  switch (kind) {
  case ReduceKind::Add:
    return NVVM::ReduxKind::ADD;
  case ReduceKind::MinUI:
    return NVVM::ReduxKind::UMIN;
  case ReduceKind::MinSI:
    return NVVM::ReduxKind::MIN;
  case ReduceKind::MaxUI:
    return NVVM::ReduxKind::UMAX;
  case ReduceKind::MaxSI:
    return NVVM::ReduxKind::MAX;
  case ReduceKind::And:
    return NVVM::ReduxKind::AND;
  case ReduceKind::Or:
    return NVVM::ReduxKind::OR;
  case ReduceKind::Xor:
    return NVVM::ReduxKind::XOR;
  case ReduceKind::MinNumF:
  case ReduceKind::MinimumF:
    return NVVM::ReduxKind::FMIN;
  case ReduceKind::MaxNumF:
  case ReduceKind::MaximumF:
    return NVVM::ReduxKind::FMAX;
  case ReduceKind::Mul:
    return std::nullopt;
  }
  llvm_unreachable("unknown reduction kind");
}

/// The same buffer in the block `rank` of the cluster, by generic addresses.
static Value mapToBlock(ImplicitLocOpBuilder &b, ClusterSharedOp op,
                        const LLVMTypeConverter &converter) {
  MemRefType type = op.getBuffer().getType();
  SmallVector<Value> fields;
  MemRefDescriptor::unpack(
      b, b.getLoc(), castValue(b, op.getBuffer(), converter.convertType(type)),
      type, fields);
  Type pointer = b.getType<LLVM::LLVMPointerType>();
  Value own = LLVM::AddrSpaceCastOp::create(b, pointer, fields[1]);
  fields[0] = fields[1] = NVVM::MapaOp::create(
      b, pointer, own, Int::fromIndex(b, op.getRank(), 32));
  return MemRefDescriptor::pack(b, b.getLoc(), converter, op.getType(), fields);
}

/// Told the size of a small block, ptxas spends more registers on slower code.
/// Such a block fits whatever it spends, and our own launches have that size.
static bool needsSizeDirective(Kernel kernel, const Dims &block) {
  constexpr int64_t threadsThatAlwaysFit = 256;
  return !kernel->hasAttr(attr::inferredBlock) ||
         volume(block) > threadsThatAlwaysFit;
}

static bool isOnlyRead(Value pointer) {
  return llvm::all_of(pointer.getUsers(), [](Operation *user) {
    return isa<LLVM::LoadOp>(user) ||
           (isa<LLVM::GEPOp, LLVM::AddrSpaceCastOp>(user) &&
            isOnlyRead(user->getResult(0)));
  });
}

namespace {
class NVVMTarget : public DeviceTarget {
public:
  using DeviceTarget::DeviceTarget;

  Int getLane(ImplicitLocOpBuilder &b) const final {
    return {b, NVVM::LaneIdOp::create(b, b.getI32Type())};
  }

  Int getActiveLanes(ImplicitLocOpBuilder &b) const final {
    return {b, callIntrinsic(b, "llvm.nvvm.activemask", b.getI32Type())};
  }

  Int ballot(ImplicitLocOpBuilder &b, Value predicate,
             Int members) const final {
    return {b, NVVM::VoteSyncOp::create(b, b.getI32Type(), members, predicate,
                                        NVVM::VoteSyncKind::ballot)};
  }

  Value shuffle(ImplicitLocOpBuilder &b, const Shuffle &request,
                MutableArrayRef<Value> words) const final {
    // Bits 8 to 12 select the segment. Bits 0 to 4 are the lane that the source
    // may not pass: the first when shuffling up, and otherwise the last.
    Int width = request.lanes.width;
    Int control = ((width.like(32) - width) << 8) |
                  (request.mode == ShuffleMode::Up ? 0 : 31);
    Int operand =
        request.operand.getConstant() ? request.operand & 31 : request.operand;
    Value inRange;
    for (Value &word : words) {
      bool withFlag = request.needsFlag && !inRange;
      Type type = b.getI32Type();
      if (withFlag)
        type = LLVM::LLVMStructType::getLiteral(b.getContext(),
                                                {type, b.getI1Type()});
      word = NVVM::ShflOp::create(b, type, request.lanes.members, word, operand,
                                  control, toShflKind(request.mode),
                                  withFlag ? b.getUnitAttr() : UnitAttr());
      if (withFlag) {
        inRange = LLVM::ExtractValueOp::create(b, word, 1);
        word = LLVM::ExtractValueOp::create(b, word, 0);
      }
    }
    return inRange;
  }

  void syncLanes(ImplicitLocOpBuilder &b, Int members) const final {
    NVVM::SyncWarpOp::create(b, members);
  }

  Value reduceNatively(ImplicitLocOpBuilder &b, ReduceKind kind, Value value,
                       function_ref<Int()> getMembers) const final {
    using enum ReduceKind;
    std::optional<NVVM::ReduxKind> redux = toReduxKind(kind);
    Type type = value.getType();
    if (!redux)
      return {};
    if (type.isF32() && kind != Add && chip.has(Feature::FloatRedux))
      return NVVM::ReduxOp::create(b, type, value, *redux, getMembers(),
                                   /*abs=*/false,
                                   /*nan=*/kind == MinimumF ||
                                       kind == MaximumF);
    if (!type.isInteger() || type.getIntOrFloatBitWidth() > 32 ||
        !chip.has(Feature::IntegerRedux))
      return {};
    if (!type.isInteger(32) && (kind == MinSI || kind == MaxSI))
      value = arith::ExtSIOp::create(b, b.getI32Type(), value);
    Int wide = Int(b, value).resize(32);
    Value total =
        NVVM::ReduxOp::create(b, b.getI32Type(), wide, *redux, getMembers());
    return Int(b, total).resize(type.getIntOrFloatBitWidth());
  }

  void rewrite(ImplicitLocOpBuilder &b, Operation *op,
               const LLVMTypeConverter &converter) const final {
    if (isa<ClusterBarrierOp>(op)) {
      NVVM::ClusterArriveOp::create(b, /*aligned=*/UnitAttr());
      NVVM::ClusterWaitOp::create(b, /*aligned=*/UnitAttr());
      op->erase();
    } else if (auto shared = dyn_cast<ClusterSharedOp>(op)) {
      replaceOp(b, op, mapToBlock(b, shared, converter));
    } else if (isa<GridBarrierOp>(op)) {
      buildGridBarrier(b);
      op->erase();
    } else if (isa<DependencyWaitOp, DependencyTriggerOp>(op)) {
      if (chip.has(Feature::ProgrammaticLaunch))
        NVVM::GriddepcontrolOp::create(
            b, isa<DependencyWaitOp>(op)
                   ? NVVM::GridDepActionKind::wait
                   : NVVM::GridDepActionKind::launch_dependents);
      op->erase();
    }
  }

  void markKernel(Kernel kernel, LLVM::LLVMFuncOp function) const final {
    Builder b(function.getContext());
    function->setAttr("nvvm.kernel", b.getUnitAttr());
    // The runtime then refuses any other size, which the code could not handle.
    if (std::optional<Dims> block = kernel.getKnownBlock();
        block && needsSizeDirective(kernel, *block)) {
      function->removeAttr("nvvm.maxntid");
      function->setAttr("nvvm.reqntid", toAttribute(b, *block));
    }
    if (std::optional<Dims> cluster = kernel.getClusterDims())
      function->setAttr("nvvm.cluster_dim", toAttribute(b, *cluster));
    setNVVMBounds(kernel, function);
    // Without this, taking a struct's address copies it for every thread.
    for (BlockArgument argument : function.getArguments()) {
      unsigned index = argument.getArgNumber();
      if (function.getArgAttr(index, LLVM::LLVMDialect::getByValAttrName()) &&
          (function.getArgAttr(index,
                               LLVM::LLVMDialect::getReadonlyAttrName()) ||
           isOnlyRead(argument)))
        function.setArgAttr(index, "nvvm.grid_constant", b.getUnitAttr());
    }
  }

  StringRef getDeviceScope() const final { return "device"; }

  LowerToLLVMOptions getOptions(MLIRContext *context) const final {
    return LowerToLLVMOptions(context);
  }

  void addTypeConversions(LLVMTypeConverter &converter) const final {
    configureGpuToNVVMTypeConverter(converter);
    addNVGPUTypeConversions(converter);
  }

  void addPatterns(LLVMTypeConverter &converter, RewritePatternSet &patterns,
                   ConversionTarget &target) const final {
    populateGpuToNVVMConversionPatterns(converter, patterns,
                                        mathLibraryBenefit);
    addTensorCorePatterns(converter, patterns);
    populateNVVMToLLVMConversionPatterns(patterns);
    target.addDynamicallyLegalDialect<NVVM::NVVMDialect>([](Operation *op) {
      auto inlinePTX = dyn_cast<NVVM::BasicPtxBuilderInterface>(op);
      return !inlinePTX || inlinePTX.hasIntrinsic();
    });
  }

  /// Upstream allocates `printf`'s arguments at the call, so a loop of calls
  /// would exhaust the stack.
  void finish(Operation *op) const final {
    auto call = dyn_cast<LLVM::CallOp>(op);
    if (!call || call.getCallee() != "vprintf" || call.getNumOperands() != 2)
      return;
    auto buffer = call.getOperand(1).getDefiningOp<LLVM::AllocaOp>();
    Operation *count = buffer ? buffer.getArraySize().getDefiningOp() : nullptr;
    if (!isa_and_present<LLVM::ConstantOp>(count))
      return;
    Block &entry = op->getParentOfType<LLVM::LLVMFuncOp>().front();
    buffer->moveBefore(&entry, entry.begin());
    count->moveBefore(buffer);
  }
};

struct KLToNVVM : kl::impl::ConvertKLToNVVMPassBase<KLToNVVM> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    insertNVVMDialects(registry);
  }

  void runOnOperation() override {
    const Chip *chip =
        parseChipOfVendor(getOperation(), target, Vendor::NVIDIA);
    if (!chip || failed(lowerToNVVM(getOperation(), *chip)))
      signalPassFailure();
  }
};
} // namespace

void mlir::kl::insertNVVMDialects(DialectRegistry &registry) {
  insertCommonDialects(registry);
  registry.insert<NVVM::NVVMDialect>();
}

LogicalResult mlir::kl::lowerToNVVM(gpu::GPUModuleOp module, const Chip &chip,
                                    bool statesLanes) {
  TileKernels tileKernels = findTileKernels(module);
  if (failed(verifyAccumulators(module)) ||
      failed(lowerDevice(module, NVVMTarget(chip), statesLanes)))
    return failure();
  alignTiles(module, tileKernels);
  return success();
}
