#include "Common/VendorAttributes.h"
#include "KernelLaunch/Conversion/Passes.h"
#include "LaneMoves.h"
#include "mlir/Conversion/AMDGPUToROCDL/AMDGPUToROCDL.h"
#include "mlir/Conversion/GPUToROCDL/GPUToROCDLPass.h"
#include "mlir/Conversion/MathToROCDL/MathToROCDL.h"
#include "mlir/Dialect/AMDGPU/Utils/Chipset.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/ROCDLDialect.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/TargetParser/Triple.h"

namespace mlir::kl {
#define GEN_PASS_DEF_CONVERTKLTOROCDLPASS
#include "KernelLaunch/Conversion/Passes.h.inc"
} // namespace mlir::kl

using namespace mlir;
using namespace mlir::kl;

static constexpr unsigned privateAddressSpace = 5;

/// Reads a hidden kernel argument of code object version 5 and later. Upstream
/// calls the device libraries for these, which users may not have.
static Int readHiddenArgument(ImplicitLocOpBuilder &b, int32_t offset,
                              unsigned bits) {
  auto pointer = b.getType<LLVM::LLVMPointerType>(constantAddressSpace);
  Value base = callIntrinsic(b, "llvm.amdgcn.implicitarg.ptr", pointer);
  Value address =
      LLVM::GEPOp::create(b, pointer, b.getI8Type(), base, LLVM::GEPArg(offset),
                          LLVM::GEPNoWrapFlags::inbounds);
  auto load =
      LLVM::LoadOp::create(b, b.getIntegerType(bits), address, bits / 8);
  load.setInvariant(true);
  return Int(b, load).resize(32);
}

static Int readGridDim(ImplicitLocOpBuilder &b, gpu::Dimension dimension) {
  return readHiddenArgument(b, 4 * static_cast<int32_t>(dimension), 32);
}

static Int readBlockDim(ImplicitLocOpBuilder &b, gpu::Dimension dimension) {
  return readHiddenArgument(b, 12 + 2 * static_cast<int32_t>(dimension), 16);
}

static Int readRegister(ImplicitLocOpBuilder &b, StringRef name,
                        gpu::Dimension dimension) {
  return {b, callIntrinsic(
                 b, "llvm.amdgcn." + name + "." + stringifyEnum(dimension),
                 b.getI32Type())};
}

static Int readBlockId(ImplicitLocOpBuilder &b, gpu::Dimension dimension) {
  Int id = readRegister(b, "workgroup.id", dimension);
  Kernel kernel = getEnclosingKernel(b.getBlock());
  if (std::optional<Dims> grid = kernel ? kernel.getKnownGrid() : std::nullopt)
    Value(id).getDefiningOp<LLVM::CallIntrinsicOp>().setResAttrsAttr(
        b.getArrayAttr(b.getDictionaryAttr(b.getNamedAttr(
            LLVM::LLVMDialect::getRangeAttrName(),
            LLVM::ConstantRangeAttr::get(
                b.getContext(), 32, 0,
                std::max<int64_t>((*grid)[llvm::to_underlying(dimension)],
                                  1))))));
  return id;
}

static Int readClusterBlocks(ImplicitLocOpBuilder &b,
                             gpu::Dimension dimension) {
  return readRegister(b, "cluster.workgroup.max.id", dimension) + 1;
}

/// AMD's barriers order no memory by themselves.
static void buildBarrier(ImplicitLocOpBuilder &b, StringRef intrinsic,
                         StringRef scope) {
  LLVM::FenceOp::create(b, LLVM::AtomicOrdering::release, scope);
  callIntrinsic(b, intrinsic, Type());
  LLVM::FenceOp::create(b, LLVM::AtomicOrdering::acquire, scope);
}

/// HIP's `assert` does the same.
static void buildFailedAssertion(ImplicitLocOpBuilder &b, StringRef message) {
  std::string text = "assertion failed";
  if (auto place = b.getLoc()->findInstanceOf<FileLineColLoc>())
    text +=
        (" at " + place.getFilename().getValue() + ":" + Twine(place.getLine()))
            .str();
  text += ": " + message.str();
  text = llvm::join(llvm::split(text, '%'), "%%") + '\n' + '\0';
  auto module = b.getBlock()->getParent()->getParentOfType<gpu::GPUModuleOp>();
  OpBuilder detached(b.getContext());
  auto global = LLVM::GlobalOp::create(
      detached, b.getLoc(),
      LLVM::LLVMArrayType::get(b.getI8Type(), text.size()),
      /*isConstant=*/true, LLVM::Linkage::Internal, "kl_assertion",
      b.getStringAttr(text));
  SymbolTable(module).insert(global);
  Type i64 = b.getI64Type();
  Value stream = callFunction(b, "__ockl_fprintf_stderr_begin", i64);
  callFunction(b, "__ockl_fprintf_append_string_n", i64,
               {stream, LLVM::AddressOfOp::create(b, global),
                Int::i64(b, text.size()),
                /*isLast=*/Int::i32(b, 1)});
  LLVM::Trap::create(b);
}

/// The stack has an address space of its own, which upstream's patterns and
/// users' `llvm.alloca`s leave out.
static void moveToPrivateMemory(LLVM::AllocaOp op) {
  Type generic = op.getType();
  if (!isGenericPointer(generic))
    return;
  OpBuilder b(op->getNextNode());
  op.getResult().setType(b.getType<LLVM::LLVMPointerType>(privateAddressSpace));
  auto cast = LLVM::AddrSpaceCastOp::create(b, op.getLoc(), generic, op);
  op.getResult().replaceAllUsesExcept(cast, cast);
}

/// A kernel reads a struct in place, so the copy that `byval` promises is ours
/// to make.
static void passByReference(LLVM::LLVMFuncOp function) {
  auto b =
      ImplicitLocOpBuilder::atBlockBegin(function.getLoc(), &function.front());
  for (BlockArgument argument : function.getArguments()) {
    unsigned index = argument.getArgNumber();
    auto pointee = cast_if_present<TypeAttr>(
        function.removeArgAttr(index, LLVM::LLVMDialect::getByValAttrName()));
    if (!pointee)
      continue;
    function.setArgAttr(index, LLVM::LLVMDialect::getByRefAttrName(), pointee);
    auto alignment = function.getArgAttrOfType<IntegerAttr>(
        index, LLVM::LLVMDialect::getAlignAttrName());
    Storage storage = storageOf(pointee.getValue());
    // Without an alignment LLVM cannot drop the copy.
    if (!alignment)
      function.setArgAttr(index, LLVM::LLVMDialect::getAlignAttrName(),
                          b.getI64IntegerAttr(storage.alignment));
    Value copy = LLVM::AllocaOp::create(
        b, argument.getType(), pointee.getValue(), Int::i32(b, 1),
        std::max(storage.alignment, alignment ? alignment.getInt() : 1));
    argument.replaceAllUsesWith(copy);
    argument.setType(b.getType<LLVM::LLVMPointerType>(constantAddressSpace));
    LLVM::MemcpyOp::create(b, copy, argument, Int::i64(b, storage.bytes),
                           /*isVolatile=*/false);
  }
  function.setFunctionType(function.getFunctionType().clone(
      function.front().getArgumentTypes(),
      function.getFunctionType().getReturnType()));
}

/// Sets an attribute of the LLVM function that `rocdl` has no name for.
static void passThrough(LLVM::LLVMFuncOp function, StringRef name,
                        const Twine &value) {
  Builder b(function.getContext());
  SmallVector<Attribute> all;
  if (ArrayAttr existing = function.getPassthroughAttr())
    llvm::append_range(all, existing);
  Attribute entry = b.getStrArrayAttr({name, value.str()});
  if (!llvm::is_contained(all, entry))
    all.push_back(entry);
  function.setPassthroughAttr(b.getArrayAttr(all));
}

namespace {
class ROCDLTarget : public DeviceTarget {
public:
  using DeviceTarget::DeviceTarget;

  Int getLane(ImplicitLocOpBuilder &b) const final {
    Value all = Int::i32(b, -1);
    Value lane = ROCDL::MbcntLoOp::create(
        b, b.getI32Type(), all, Int::i32(b, 0), ArrayAttr(), ArrayAttr());
    if (chip.waveSize == 64)
      lane = ROCDL::MbcntHiOp::create(b, b.getI32Type(), all, lane, ArrayAttr(),
                                      ArrayAttr());
    return {b, lane};
  }

  /// A wave runs in lockstep, so "all" already means the active lanes.
  Int getActiveLanes(ImplicitLocOpBuilder &b) const final {
    return Int::constant(b, chip.waveSize, -1);
  }

  Int ballot(ImplicitLocOpBuilder &b, Value predicate,
             Int members) const final {
    Type type = b.getIntegerType(chip.waveSize);
    return Int(b, ROCDL::BallotOp::create(b, type, predicate)) & members;
  }

  Value shuffle(ImplicitLocOpBuilder &b, const Shuffle &request,
                MutableArrayRef<Value> words) const final {
    ShuffleSource source = getShuffleSource(
        request.mode, getLane(b), request.operand, request.lanes.width);
    buildShuffle(b, chip, request, source.lane, words);
    return source.inRange;
  }

  void syncLanes(ImplicitLocOpBuilder &b, Int) const final {
    buildBarrier(b, "llvm.amdgcn.wave.barrier", "wavefront");
  }

  void rewrite(ImplicitLocOpBuilder &b, Operation *op,
               const LLVMTypeConverter &) const final {
    auto replace = [&](Int index) { replaceOp(b, op, index.toIndex()); };
    TypeSwitch<Operation *>(op)
        .Case([&](gpu::BlockDimOp size) {
          replace(readBlockDim(b, size.getDimension()));
        })
        .Case([&](gpu::GridDimOp size) {
          replace(readGridDim(b, size.getDimension()));
        })
        // Upstream extends this with its sign, and a grid may pass 2^31 here.
        .Case([&](gpu::BlockIdOp id) {
          replace(readBlockId(b, id.getDimension()));
        })
        .Case([&](gpu::ClusterIdOp id) {
          replace(readRegister(b, "cluster.id", id.getDimension()));
        })
        .Case([&](gpu::ClusterBlockIdOp id) {
          replace(readRegister(b, "cluster.workgroup.id", id.getDimension()));
        })
        .Case([&](gpu::ClusterDimBlocksOp size) {
          replace(readClusterBlocks(b, size.getDimension()));
        })
        .Case([&](gpu::ClusterDimOp size) {
          Int blocks = readGridDim(b, size.getDimension());
          replace(blocks / readClusterBlocks(b, size.getDimension()));
        })
        .Case([&](gpu::BarrierOp) {
          buildBarrier(b, "llvm.amdgcn.s.barrier", "workgroup");
          op->erase();
        })
        .Case([&](ClusterBarrierOp) {
          buildBarrier(b, "llvm.amdgcn.s.cluster.barrier", "cluster");
          op->erase();
        })
        .Case([&](GridBarrierOp) {
          callFunction(b, "__ockl_grid_sync", Type());
          op->erase();
        })
        .Case<DependencyWaitOp, DependencyTriggerOp>([&](auto) { op->erase(); })
        .Case([&](cf::AssertOp check) {
          (~Int(b, check.getArg())).guard([&] {
            buildFailedAssertion(b, check.getMsg());
          });
          op->erase();
        });
  }

  void markKernel(Kernel kernel, LLVM::LLVMFuncOp function) const final {
    function->setAttr("rocdl.kernel", UnitAttr::get(function.getContext()));
    passByReference(function);
    setBlockSizes(kernel, function);
    setOccupancy(kernel, function);
    std::optional<Dims> cluster = kernel.getClusterDims();
    if (kernel.forbidsCluster())
      cluster = {0, 0, 0};
    if (cluster)
      passThrough(function, "amdgpu-cluster-dims",
                  Twine((*cluster)[0]) + "," + Twine((*cluster)[1]) + "," +
                      Twine((*cluster)[2]));
  }

  StringRef getDeviceScope() const final { return "agent"; }

  LowerToLLVMOptions getOptions(MLIRContext *context) const final {
    LowerToLLVMOptions options(context);
    options.dataLayout =
        llvm::DataLayout(llvm::Triple("amdgcn-amd-amdhsa").computeDataLayout());
    return options;
  }

  void addTypeConversions(LLVMTypeConverter &converter) const final {
    amdgpu::populateCommonGPUTypeAndAttributeConversions(converter);
  }

  void addPatterns(LLVMTypeConverter &converter, RewritePatternSet &patterns,
                   ConversionTarget &target) const final {
    amdgpu::Chipset chipset =
        amdgpu::Chipset::parse(chip.processor()).value_or(amdgpu::Chipset());
    populateGpuToROCDLConversionPatterns(converter, patterns,
                                         gpu::amd::Runtime::HIP, chipset);
    if (patterns.getContext()->getLoadedDialect("amdgpu"))
      populateAMDGPUToROCDLConversionPatterns(converter, patterns, chipset);
    target.addLegalDialect<ROCDL::ROCDLDialect>();
  }

  void finish(Operation *op) const final {
    if (auto allocation = dyn_cast<LLVM::AllocaOp>(op))
      moveToPrivateMemory(allocation);
    if (auto save = dyn_cast<LLVM::StackSaveOp>(op))
      save.getResult().setType(
          LLVM::LLVMPointerType::get(op->getContext(), privateAddressSpace));
  }

private:
  void setBlockSizes(Kernel kernel, LLVM::LLVMFuncOp function) const {
    Builder b(function.getContext());
    auto [fewest, most] = kernel.getThreadRange(chip);
    if (std::optional<Dims> block = kernel.getKnownBlock()) {
      function->setAttr("rocdl.reqd_work_group_size", toAttribute(b, *block));
      fewest = most = volume(*block);
    }
    // Left unsaid, `rocdl.kernel` would cap blocks at 256 threads.
    if (!function->hasAttr("rocdl.flat_work_group_size") &&
        !function->hasAttr("rocdl.max_flat_work_group_size"))
      function->setAttr("rocdl.flat_work_group_size",
                        b.getStringAttr(Twine(fewest) + "," + Twine(most)));
  }

  void setOccupancy(Kernel kernel, LLVM::LLVMFuncOp function) const {
    constexpr int64_t executionUnits = 4;
    LaunchBoundsAttr bounds = kernel.getLaunchBounds();
    AMDGPUAttr tuning = kernel.getAMDGPUTuning();
    std::optional<int64_t> fewestWaves = tuning.getMinWavesPerEu();
    std::optional<int32_t> mostWaves = tuning.getMaxWavesPerEu();
    if (std::optional<int32_t> blocks = bounds.getMinBlocks();
        blocks && !fewestWaves && !mostWaves)
      fewestWaves = llvm::divideCeilSigned(
          *blocks * llvm::divideCeilSigned(kernel.getThreadRange(chip).second,
                                           int64_t(chip.waveSize)),
          executionUnits);
    if (fewestWaves || mostWaves)
      passThrough(function, "amdgpu-waves-per-eu",
                  std::to_string(fewestWaves.value_or(1)) +
                      (mostWaves ? "," + std::to_string(*mostWaves) : ""));
    if (std::optional<int32_t> count = tuning.getNumSgpr())
      passThrough(function, "amdgpu-num-sgpr", Twine(*count));
    if (std::optional<int32_t> count = tuning.getNumVgpr()
                                           ? tuning.getNumVgpr()
                                           : bounds.getMaxRegisters())
      passThrough(function, "amdgpu-num-vgpr", Twine(*count));
  }
};

struct KLToROCDL : kl::impl::ConvertKLToROCDLPassBase<KLToROCDL> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    insertROCDLDialects(registry);
  }

  void runOnOperation() override {
    const Chip *chip = parseChipOfVendor(getOperation(), target, Vendor::AMD);
    if (!chip || failed(lowerToROCDL(getOperation(), *chip)))
      signalPassFailure();
  }
};
} // namespace

void mlir::kl::insertROCDLDialects(DialectRegistry &registry) {
  insertCommonDialects(registry);
  registry.insert<ROCDL::ROCDLDialect>();
}

LogicalResult mlir::kl::lowerToROCDL(gpu::GPUModuleOp module, const Chip &chip,
                                     bool statesLanes) {
  return lowerDevice(module, ROCDLTarget(chip), statesLanes);
}
