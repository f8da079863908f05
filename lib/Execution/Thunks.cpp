#include "Thunks.h"

#include "ArgumentUses.h"
#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "KernelLaunch/Execution/Reporting.h"
#include "ValueForms.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::kl;

std::string mlir::kl::getThunkName(size_t entry) {
  return "kl.call." + std::to_string(entry);
}

static bool isEntry(FunctionOpInterface function) {
  if (function.isExternal())
    return false;
  if (isa<gpu::GPUModuleOp>(function->getParentOp()))
    return static_cast<bool>(Kernel::from(function));
  if (auto lowered = dyn_cast<LLVM::LLVMFuncOp>(*function))
    return lowered.isPublic() && !lowered.isVarArg() &&
           lowered.getLinkage() == LLVM::Linkage::External;
  return isa<func::FuncOp>(*function) && function.isPublic();
}

static int64_t getPromisedAlignment(FunctionOpInterface function,
                                    unsigned index) {
  auto stated = function.getArgAttrOfType<IntegerAttr>(
      index, LLVM::LLVMDialect::getAlignAttrName());
  int64_t alignment = stated ? stated.getInt() : 1;
  for (Operation *user : function.getArgument(index).getUsers())
    // One that is under a condition may not apply.
    if (auto assumed = dyn_cast<memref::AssumeAlignmentOp>(user);
        assumed && user->getBlock() == &function.front())
      alignment = std::max<int64_t>(alignment, assumed.getAlignment());
  return std::max<int64_t>(alignment, 1);
}

static std::string getArgumentName(BlockArgument argument,
                                   llvm::SourceMgr &sources) {
  if (auto named = dyn_cast<NameLoc>(argument.getLoc()))
    return named.getName().str();
  auto place = dyn_cast<FileLineColLoc>(argument.getLoc());
  if (!place ||
      place.getFilename() != sources.getMemoryBuffer(1)->getBufferIdentifier())
    return {};
  const char *text =
      sources.FindLocForLineAndColumn(1, place.getLine(), place.getColumn())
          .getPointer();
  if (!text || *text != '%')
    return {};
  return {text + 1, std::strcspn(text + 1, ": \t\n")};
}

namespace {
class ThunkBuilder {
public:
  ThunkBuilder(ModuleOp module, llvm::SourceMgr &sources)
      : sources(sources), b(module.getLoc(), module.getContext()),
        converter(module.getContext()) {
    addHostTypeConversions(converter);
  }

  Signature describe(FunctionOpInterface function) {
    Signature signature = {.name = function.getName().str(),
                           .place = getPlace(function.getLoc())};
    Storage frame;
    if (Kernel kernel = Kernel::from(function)) {
      describeKernel(kernel, signature);
      frame.bytes = sizeof(KernelFrame);
    }
    for (unsigned index = 0; index < function.getNumArguments(); ++index)
      describeArgument(function, index, frame, signature);
    for (Type type : function.getResultTypes())
      signature.results.push_back(addSlot(type, frame, signature));
    signature.frameBytes = frame.bytes;
    return signature;
  }

  void build(FunctionOpInterface function, const Signature &signature,
             StringRef name) {
    b.setLoc(function.getLoc());
    b.setInsertionPointToEnd(function->getParentOfType<ModuleOp>().getBody());
    auto thunk = func::FuncOp::create(
        b, name, b.getFunctionType(b.getType<LLVM::LLVMPointerType>(), {}));
    b.setInsertionPointToStart(thunk.addEntryBlock());
    frame = thunk.getArgument(0);

    SmallVector<Value> arguments;
    for (auto [index, type, slot] :
         llvm::enumerate(function.getArgumentTypes(), signature.arguments))
      arguments.push_back(getPointee(function, index)
                              ? offsetPointer(b, frame, slot.form.offset)
                              : load(type, slot.form.offset));
    if (signature.isKernel)
      launch(function, arguments);
    else
      for (auto [result, slot] :
           llvm::zip_equal(call(function, arguments), signature.results))
        storeResult(result, slot);
    func::ReturnOp::create(b);
  }

private:
  void describeKernel(Kernel kernel, Signature &signature) {
    if (StringAttr exported = getExportName(kernel.getFunction()))
      signature.name = exported.str();
    signature.isKernel = true;
    signature.knownGrid = kernel.getKnownGrid();
    signature.knownBlock = kernel.getKnownBlock();
    signature.needsCooperative = deviceSymbols.usesGridBarrier(kernel);
    // The compiler says what is wrong with it, in better words than a launch.
    ScopedDiagnosticHandler ignore(b.getContext(), [](Diagnostic &) {});
    if (!signature.results.empty() ||
        failed(getParameters(kernel, [&] { return kernel->emitError(); })) ||
        failed(verifyReturnsNothing(kernel)))
      signature.obstacle = "it is not a valid kernel";
  }

  Slot addSlot(Type type, Storage &frame, Signature &signature,
               int64_t alignment = 8) {
    std::optional<ValueForm> form = getForm(type);
    if (!form || !converter.convertType(type)) {
      signature.obstacle = "only IR can pass " + debugString(type);
      return {{.kind = ValueForm::Kind::Handle, .type = debugString(type)}};
    }
    form->offset = frame.append({form->bytes, alignment});
    Slot slot = {std::move(*form)};
    if (isa<UnrankedMemRefType>(type))
      slot.descriptorOffset = frame.append(
          {Descriptor::getBytes(UnrankedDescriptor::maxRank), alignof(void *)});
    return slot;
  }

  void describeArgument(FunctionOpInterface function, unsigned index,
                        Storage &frame, Signature &signature) {
    BlockArgument argument = function.getArgument(index);
    Type pointee = getPointee(function, index);
    Slot &slot = signature.arguments.emplace_back(
        pointee ? addSlot(pointee, frame, signature, alignof(std::max_align_t))
                : addSlot(argument.getType(), frame, signature));
    slot.name = getArgumentName(argument, sources);
    slot.place = getPlace(argument.getLoc());
    if (slot.place.file.empty())
      slot.place = signature.place;
    if (pointee ||
        !isa<BaseMemRefType, LLVM::LLVMPointerType>(argument.getType()))
      return;
    ArgumentUses::Summary summary = uses.summarize(function, index);
    slot.isWritten = summary.mayWrite;
    slot.isAccessedByHost = summary.isAccessedByHost;
    slot.alignment = std::max(getPromisedAlignment(function, index),
                              slot.form.element.alignment);
  }

  Value load(Type type, int64_t offset) {
    return castValue(b,
                     LLVM::LoadOp::create(b, converter.convertType(type),
                                          offsetPointer(b, frame, offset),
                                          /*alignment=*/1),
                     type);
  }

  void store(Value value, int64_t offset) {
    LLVM::StoreOp::create(
        b, castValue(b, value, converter.convertType(value.getType())),
        offsetPointer(b, frame, offset), /*alignment=*/1);
  }

  void storeResult(Value result, const Slot &slot) {
    store(result, slot.form.offset);
    if (!isa<UnrankedMemRefType>(result.getType()))
      return;
    // The call leaves the descriptor on the thunk's own stack.
    UnrankedMemRefDescriptor unranked(
        castValue(b, result, converter.convertType(result.getType())));
    Value bytes = LLVM::UMinOp::create(
        b,
        UnrankedMemRefDescriptor::computeSize(b, b.getLoc(), converter,
                                              unranked,
                                              /*addressSpace=*/0),
        LLVM::ConstantOp::create(
            b, b.getI64Type(),
            Descriptor::getBytes(UnrankedDescriptor::maxRank)));
    LLVM::MemcpyOp::create(b, offsetPointer(b, frame, slot.descriptorOffset),
                           unranked.memRefDescPtr(b, b.getLoc()), bytes,
                           /*isVolatile=*/false);
  }

  void launch(FunctionOpInterface kernel, ValueRange arguments) {
    auto name =
        SymbolRefAttr::get(SymbolTable::getSymbolName(kernel->getParentOp()),
                           FlatSymbolRefAttr::get(kernel));
    Value config = load(b.getType<ConfigType>(), offsetof(KernelFrame, config));
    store(LaunchOp::create(b, b.getI32Type(), name, Value(), config, arguments)
              .getStatus(),
          offsetof(KernelFrame, status));
  }

  ValueRange call(FunctionOpInterface function, ValueRange arguments) {
    Operation *call = nullptr;
    if (auto lowered = dyn_cast<LLVM::LLVMFuncOp>(*function)) {
      auto direct = LLVM::CallOp::create(b, lowered, arguments);
      direct.setCConv(lowered.getCConv());
      call = direct;
    } else {
      call = func::CallOp::create(b, cast<func::FuncOp>(*function), arguments);
    }
    return call->getResults();
  }

  llvm::SourceMgr &sources;
  ImplicitLocOpBuilder b;
  LLVMTypeConverter converter;
  DeviceSymbols deviceSymbols;
  ArgumentUses uses;
  Value frame;
};
} // namespace

std::vector<Signature> mlir::kl::addThunks(ModuleOp module,
                                           llvm::SourceMgr &sources) {
  module.getContext()
      ->loadDialect<func::FuncDialect, KLDialect, LLVM::LLVMDialect>();
  ThunkBuilder builder(module, sources);
  SmallVector<FunctionOpInterface> functions;
  std::vector<Signature> signatures;
  llvm::StringMap<unsigned> kernelsByName;
  module.walk<WalkOrder::PreOrder>([&](FunctionOpInterface function) {
    if (isEntry(function)) {
      functions.push_back(function);
      signatures.push_back(builder.describe(function));
      kernelsByName[signatures.back().name] += signatures.back().isKernel;
    }
    return WalkResult::skip();
  });
  for (auto [index, function, signature] :
       llvm::enumerate(functions, signatures)) {
    if (signature.isKernel && kernelsByName[signature.name] > 1)
      signature.name =
          (SymbolTable::getSymbolName(function->getParentOp()).getValue() +
           "::" + signature.name)
              .str();
    if (signature.obstacle.empty())
      builder.build(function, signature, getThunkName(index));
  }
  return signatures;
}
