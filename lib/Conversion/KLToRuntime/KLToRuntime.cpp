#include "KernelLaunch/Conversion/Passes.h"
#include "Launch.h"
#include "mlir/Conversion/GPUCommon/GPUCommonPass.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace mlir::kl {
#define GEN_PASS_DEF_CONVERTKLTORUNTIMEPASS
#include "KernelLaunch/Conversion/Passes.h.inc"
} // namespace mlir::kl

using namespace mlir;
using namespace mlir::kl;

void mlir::kl::addHostTypeConversions(LLVMTypeConverter &converter) {
  auto toPointer = [](Type handle) -> Type {
    return LLVM::LLVMPointerType::get(handle.getContext());
  };
  converter.addConversion([=](StreamType type) { return toPointer(type); });
  converter.addConversion([=](KernelType type) { return toPointer(type); });
  converter.addConversion([=](EventType type) { return toPointer(type); });
  converter.addConversion(
      [](ConfigType type) { return getConfigType(type.getContext()); });
  converter.addConversion([](Type type) {
    return isTensorMap(type) ? std::optional(getPassedRecord(type))
                             : std::nullopt;
  });
  // To the host, a device address is an ordinary pointer.
  populateGpuMemorySpaceAttributeConversions(
      converter, [](gpu::AddressSpace) { return 0U; });
}

static LogicalResult verifyLowerable(Operation *op, HostModule &host) {
  if (!op->getParentOfType<FunctionOpInterface>())
    return op->emitOpError("must be inside a function");
  for (Type type :
       llvm::concat<const Type>(llvm::to_vector(op->getOperandTypes()),
                                llvm::to_vector(op->getResultTypes()))) {
    auto buffer = dyn_cast<BaseMemRefType>(type);
    if (!host.converter.convertType(type) ||
        (buffer && !getStorage(buffer.getElementType())))
      return op->emitOpError()
             << "uses " << type << ", which cannot be lowered";
  }
  return success();
}

/// A launch of a value calls the stub as the value's type describes it.
static LogicalResult verifyStubFitsType(HostModule &host, KernelRefOp op) {
  if (host.target.options.launchABI == LaunchABI::Direct)
    return success();
  auto emitError = [&] { return op.emitOpError(); };
  FailureOr<KernelParameters> real =
      getParameters(Kernel::from(host.lookup(op, op.getKernel())), emitError);
  FailureOr<KernelParameters> assumed = getParameters(op.getType(), emitError);
  if (failed(real) || failed(assumed))
    return failure();
  for (auto [first, second] : llvm::zip(*real, *assumed))
    if (first.storage.alignment != second.storage.alignment)
      return emitError()
             << "loses the llvm.align of argument " << first.argument
             << ", which the kernel's stub relies on; use launch-abi=direct";
  return success();
}

static LogicalResult lowerOp(HostModule &host, Operation *op) {
  if (failed(verifyLowerable(op, host)))
    return failure();
  if (auto reference = dyn_cast<KernelRefOp>(op);
      reference && failed(verifyStubFitsType(host, reference)))
    return failure();
  if (auto launch = dyn_cast<LaunchOp>(op))
    return lowerLaunch(host, launch);
  if (auto creation = dyn_cast<nvgpu::TmaCreateDescriptorOp>(op))
    return lowerTensorMap(host, creation);
  if (auto configure = dyn_cast<ConfigureOp>(op)) {
    lowerConfigure(host, configure);
  } else if (auto check = dyn_cast<cf::AssertOp>(op)) {
    ImplicitLocOpBuilder b(op->getLoc(), op);
    host.require(b, Int(b, check.getArg()), op, Status::Assert, check.getMsg());
    op->erase();
  } else {
    lowerQueueOp(host, op);
  }
  return success();
}

/// Explains an op that has no business in host code.
static LogicalResult refuseStrayOp(Operation *op) {
  if (isUpstreamHostOp(op) || isa<gpu::BinaryOp>(op))
    return op->emitOpError("must be imported by --convert-gpu-to-kl first");
  return op->emitOpError("runs on the device and cannot be in host code");
}

static LogicalResult lowerKLOps(HostModule &host) {
  SmallVector<Operation *> ops;
  SmallVector<Operation *> descriptions;
  for (Operation *function : getOwnOps(host.module)) {
    if (function
            ->walk([&](GraphOp graph) -> WalkResult {
              return failure(failed(verifyLowerable(graph, host)) ||
                             failed(lowerGraph(host, graph)));
            })
            .wasInterrupted())
      return failure();
    WalkResult result =
        function->walk<WalkOrder::PreOrder>([&](Operation *op) -> WalkResult {
          if (isa<ConfigureOp, KernelRefOp>(op))
            descriptions.push_back(op);
          else if (op->hasTrait<RunsOnHost>() || isa<cf::AssertOp>(op) ||
                   isa<nvgpu::TmaCreateDescriptorOp>(op))
            ops.push_back(op);
          else if (isa_and_present<KLDialect, gpu::GPUDialect>(
                       op->getDialect()))
            return refuseStrayOp(op);
          return WalkResult::advance();
        });
    if (result.wasInterrupted())
      return failure();
  }
  for (Operation *op : descriptions)
    if (auto configure = dyn_cast<ConfigureOp>(op);
        configure && failed(verifyABIHasFeatures(host, configure)))
      return failure();
  // Other ops read these directly, and most then leave them unused.
  for (Operation *op : llvm::concat<Operation *>(ops, descriptions))
    if (failed(lowerOp(host, op)))
      return failure();
  return success();
}

/// Only the newest C libraries have `rsqrt`.
static LogicalResult expandReciprocalRoot(math::RsqrtOp op,
                                          PatternRewriter &rewriter) {
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  Value one = arith::ConstantOp::create(b, b.getOneAttr(op.getType()));
  rewriter.replaceOpWithNewOp<arith::DivFOp>(
      op, one, math::SqrtOp::create(b, op.getOperand()));
  return success();
}

/// C reads all eight bits of a `bool`.
static void extendBooleanResults(ModuleOp module) {
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (!function.isExternal() &&
        function.getFunctionType().getReturnType().isInteger(1) &&
        !function.getResultAttr(0, LLVM::LLVMDialect::getSExtAttrName()))
      function.setResultAttr(0, LLVM::LLVMDialect::getZExtAttrName(),
                             UnitAttr::get(module.getContext()));
}

/// Private functions of two objects must not clash.
static void hidePrivateFunctions(ModuleOp module) {
  for (auto function : module.getOps<func::FuncOp>())
    if (function.isPrivate() && !function.isExternal() &&
        !function->hasAttr("llvm.linkage") &&
        !function->hasAttr(LLVM::LLVMDialect::getEmitCWrapperAttrName()))
      function->setAttr(
          "llvm.linkage",
          LLVM::LinkageAttr::get(module.getContext(), LLVM::Linkage::Internal));
}

/// A `main` that returns nothing would leave the exit status to chance.
static void returnZeroFromMain(ModuleOp module) {
  auto main = module.lookupSymbol<LLVM::LLVMFuncOp>("main");
  if (!main || main.isExternal() || main.getNumResults() != 0 ||
      main.getNumArguments() != 0)
    return;
  bool isCalled = false;
  module.walk(
      [&](LLVM::CallOp call) { isCalled |= call.getCallee() == "main"; });
  if (isCalled)
    return;
  Type i32 = IntegerType::get(module.getContext(), 32);
  main.setFunctionType(LLVM::LLVMFunctionType::get(i32, {}));
  main.walk([&](LLVM::ReturnOp exit) {
    OpBuilder b(exit);
    exit->setOperands({LLVM::ConstantOp::create(b, exit.getLoc(), i32, 0)});
  });
}

LogicalResult mlir::kl::lowerHost(ModuleOp module, const HostTarget &target) {
  MLIRContext *context = module.getContext();
  LLVMTypeConverter converter(context);
  addHostTypeConversions(converter);
  HostModule host(module, target, converter);
  for (auto kernels : module.getOps<gpu::GPUModuleOp>())
    for (Kernel kernel : getKernels(kernels))
      if (failed(getParameters(kernel, [&] { return kernel->emitError(); })))
        return failure();

  expandUnrankedCopies(module);
  if (failed(lowerKLOps(host)))
    return failure();
  for (Operation &function : module.getOps())
    function.removeAttr(attr::mergedWaits);
  buildRegistration(host);
  hidePrivateFunctions(module);
  auto addLibm = [](RewritePatternSet &patterns, ConversionTarget &) {
    populateMathToLibmConversionPatterns(patterns, mathLibraryBenefit);
    patterns.add(expandReciprocalRoot, mathLibraryBenefit + 1);
  };
  if (failed(lowerToLLVM(module, converter, addLibm, "the host")))
    return failure();
  definePrintFunctions(host);
  if (failed(host.link()))
    return failure();

  returnZeroFromMain(module);
  extendBooleanResults(module);
  // `kl_on_error` may unwind through any of them.
  for (auto function : module.getOps<LLVM::LLVMFuncOp>())
    if (!function.isExternal())
      function.setUwtableKindAttr(LLVM::UWTableKindAttr::get(
          context, LLVM::uwtable::UWTableKind::Async));
  module->setAttr(LLVM::LLVMDialect::getTargetTripleAttrName(),
                  StringAttr::get(context, target.triple.str()));
  module->removeAttr(gpu::GPUDialect::getContainerModuleAttrName());
  for (auto kernels :
       llvm::make_early_inc_range(module.getOps<gpu::GPUModuleOp>()))
    if (target.options.hostOnly || !needsImage(kernels))
      kernels.erase();
  return success();
}

namespace {
struct KLToRuntime : kl::impl::ConvertKLToRuntimePassBase<KLToRuntime> {
  KLToRuntime() = default;
  using Base::Base;
  KLToRuntime(const KLToRuntime &other) : Base(other) {}

  void getDependentDialects(DialectRegistry &registry) const override {
    insertCommonDialects(registry);
  }

  void runOnOperation() override {
    FailureOr<Chips> chips = parseChips(targets, &getContext());
    if (failed(chips))
      return signalPassFailure();
    FailureOr<HostTarget> target =
        HostTarget::get(*chips, flags.get(), &getContext());
    ModuleOp module = getOperation();
    if (failed(target) || failed(flattenModules(module)))
      return signalPassFailure();
    expandMemsets(module);
    if (failed(resolveExports(module)) || failed(lowerHost(module, *target)))
      signalPassFailure();
  }

  template <typename Value>
  using Flag = Option<Value>;
  HostFlags<Flag> flags{static_cast<Pass &>(*this)};
};
} // namespace

std::unique_ptr<Pass>
mlir::kl::createConvertKLToRuntimePass(ArrayRef<std::string> targets,
                                       const HostOptions &options) {
  auto pass = std::make_unique<KLToRuntime>(
      ConvertKLToRuntimePassOptions{llvm::to_vector(targets)});
  pass->flags.set(options);
  return pass;
}
