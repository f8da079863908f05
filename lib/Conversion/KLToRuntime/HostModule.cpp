#include "HostModule.h"

#include "KernelLaunch/Conversion/Passes.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::kl;

HostModule::HostModule(ModuleOp module, const HostTarget &target,
                       const LLVMTypeConverter &converter)
    : module(module), target(target), converter(converter),
      pointerType(LLVM::LLVMPointerType::get(module.getContext())) {}

Value mlir::kl::offsetPointer(ImplicitLocOpBuilder &b, Value base,
                              int64_t bytes) {
  if (bytes == 0)
    return base;
  return LLVM::GEPOp::create(b, base.getType(), b.getI8Type(), base,
                             LLVM::GEPArg(static_cast<int32_t>(bytes)));
}

Value HostModule::call(ImplicitLocOpBuilder &b, const Twine &name, Type result,
                       ValueRange arguments) {
  auto type = LLVM::LLVMFunctionType::get(
      result ? result : b.getType<LLVM::LLVMVoidType>(),
      llvm::to_vector(arguments.getTypes()));
  return call(b, name, type, arguments);
}

Value HostModule::call(ImplicitLocOpBuilder &b, const Twine &name,
                       LLVM::LLVMFunctionType type, ValueRange arguments) {
  StringAttr callee = b.getStringAttr(name);
  called.try_emplace(callee, type);
  return LLVM::CallOp::create(b, type, callee, arguments).getResult();
}

Value HostModule::callRuntime(ImplicitLocOpBuilder &b, StringRef name,
                              ValueRange arguments) {
  (void)verifySDKHas(b.getLoc(), name);
  return call(b, Twine(target.api.prefix) + name, b.getI32Type(), arguments);
}

Value HostModule::callInternal(ImplicitLocOpBuilder &b, const Twine &name,
                               Type result, ValueRange arguments) {
  return call(b, "__" + Twine(target.api.prefix) + name, result, arguments);
}

LogicalResult HostModule::verifySDKHas(Location loc, StringRef name) {
  std::optional<llvm::VersionTuple> needed = target.findNewerSDKFor(name);
  if (needed && !std::exchange(lacksCall, true))
    emitError(loc) << "this needs " << StringRef(target.api.prefix) << name
                   << ", which sdk-version " << target.options.sdkVersion
                   << " lacks; use " << needed->getAsString() << " or later";
  return failure(needed.has_value());
}

static bool hasMergedWaits(Operation *op) {
  return op->getParentOfType<FunctionOpInterface>()->hasAttr(attr::mergedWaits);
}

void HostModule::abandonCapture(ImplicitLocOpBuilder &b, Operation *op) {
  if (auto capture = captures.find(op); capture != captures.end())
    call(b, "kl.abandon_graph", Type(), capture->second);
}

void HostModule::check(ImplicitLocOpBuilder &b, Value status, Operation *op,
                       StringRef kernelName) {
  if (Int(b, status).getConstant() == 0)
    return;
  if (captures.contains(op))
    Int(b, status).differsFrom(0).guard([&] { abandonCapture(b, op); });
  Value site = getSite(b, op, kernelName);
  if (hasMergedWaits(op))
    call(b, "kl.check_and_wait", Type(), {status, site, lowerStream(b, {})});
  else
    call(b, "kl.check", Type(), {status, site});
}

void HostModule::require(ImplicitLocOpBuilder &b, Int condition, Operation *op,
                         Status status, StringRef message) {
  (~condition).guard([&] {
    abandonCapture(b, op);
    if (hasMergedWaits(op))
      callRuntime(b, "StreamSynchronize", lowerStream(b, {}));
    call(b, "kl.fail", Type(),
         {getSite(b, op, {}), getStatus(b, status), getString(b, message)});
  });
}

std::string mlir::kl::describePlace(Location loc) {
  constexpr size_t numberLetters = 22;
  std::string description;
  llvm::raw_string_ostream text(description);
  if (auto place = loc->findInstanceOf<FileLineColLoc>()) {
    text << place.getFilename().getValue() << ':' << place.getLine() << ':'
         << place.getColumn();
    description.resize(place.getFilename().size() + numberLetters);
  } else {
    text << loc;
  }
  return description;
}

Value HostModule::getSite(ImplicitLocOpBuilder &b, Operation *op,
                          StringRef kernelName) {
  std::string site;
  llvm::raw_string_ostream text(site);
  text << op->getName() << '\0' << kernelName.split('\0').first << '\0';
  text << describePlace(op->getLoc());
  return getString(b, site);
}

Value HostModule::getString(ImplicitLocOpBuilder &b, StringRef text) {
  auto offset = static_cast<int64_t>(strings.size());
  strings.append(text).push_back('\0');
  return offsetPointer(
      b, LLVM::AddressOfOp::create(b, pointerType, stringsSymbol), offset);
}

LLVM::GlobalOp HostModule::addGlobal(Location loc, const Twine &name, Type type,
                                     bool isConstant, Attribute value) {
  auto b = OpBuilder::atBlockEnd(module.getBody());
  return LLVM::GlobalOp::create(b, loc, type, isConstant,
                                LLVM::Linkage::Private, name.str(), value);
}

Value HostModule::getScratch(ImplicitLocOpBuilder &b, Storage storage) {
  Operation *parent = b.getBlock()->getParentOp();
  auto function = dyn_cast<FunctionOpInterface>(parent);
  if (!function)
    function = parent->getParentOfType<FunctionOpInterface>();
  LLVM::AllocaOp &area = scratchAreas[function];
  if (!area) {
    auto entry = ImplicitLocOpBuilder::atBlockBegin(function.getLoc(),
                                                    &function.front());
    area = LLVM::AllocaOp::create(entry, pointerType,
                                  LLVM::LLVMArrayType::get(b.getI8Type(), 0),
                                  Int::i32(entry, 1), /*alignment=*/16);
  }
  if (cast<LLVM::LLVMArrayType>(area.getElemType()).getNumElements() <
      static_cast<uint64_t>(storage.bytes))
    area.setElemType(LLVM::LLVMArrayType::get(b.getI8Type(), storage.bytes));
  if (area.getAlignment() < static_cast<uint64_t>(storage.alignment))
    area.setAlignment(storage.alignment);
  return area;
}

Value HostModule::lower(ImplicitLocOpBuilder &b, Value value) const {
  if (value.getType().isIndex())
    return Int::fromIndex(b, value, 64);
  return castValue(b, value, converter.convertType(value.getType()));
}

Value HostModule::lowerStream(ImplicitLocOpBuilder &b, Value stream) const {
  if (target.options.defaultStream == DefaultStream::Legacy)
    return stream ? lower(b, stream) : LLVM::ZeroOp::create(b, pointerType);
  // Not every call has a per-thread twin, but all take this handle.
  Value perThread = LLVM::IntToPtrOp::create(
      b, pointerType, Value(Int::i64(b, perThreadStream)));
  if (!stream)
    return perThread;
  Value handle = lower(b, stream);
  Value isDefault = LLVM::ICmpOp::create(b, LLVM::ICmpPredicate::eq, handle,
                                         LLVM::ZeroOp::create(b, pointerType));
  return LLVM::SelectOp::create(b, isDefault, perThread, handle);
}

Value HostModule::getFirstElement(ImplicitLocOpBuilder &b,
                                  TypedValue<MemRefType> buffer) const {
  MemRefDescriptor descriptor(lower(b, buffer));
  return b.createOrFold<LLVM::AddrSpaceCastOp>(
      pointerType,
      descriptor.bufferPtr(b, b.getLoc(), converter, buffer.getType()));
}

Int HostModule::getSize(ImplicitLocOpBuilder &b, TypedValue<MemRefType> buffer,
                        unsigned dimension) const {
  MemRefType type = buffer.getType();
  if (!type.isDynamicDim(dimension))
    return Int::i64(b, type.getDimSize(dimension));
  return {b, MemRefDescriptor(lower(b, buffer)).size(b, b.getLoc(), dimension)};
}

bool HostModule::hasNonPortableKernel() {
  if (!hasNonPortable)
    hasNonPortable =
        llvm::any_of(module.getOps<gpu::GPUModuleOp>(), [](auto kernels) {
          return llvm::any_of(getKernels(kernels),
                              std::mem_fn(&Kernel::allowsNonPortableCluster));
        });
  return *hasNonPortable;
}

/// The functions that lowered code calls. `gpuRuntime` stands for the runtime's
/// prefix, `cuda` or `hip`.
static constexpr StringLiteral supportFiles[] = {
#include "KernelLaunch/Errors.mlir.inc"
    ,
#include "KernelLaunch/Graphs.mlir.inc"
    ,
#include "KernelLaunch/Launches.mlir.inc"
    ,
#include "KernelLaunch/Memory.mlir.inc"
    ,
#include "KernelLaunch/Streams.mlir.inc"
};

/// Parses only the files that define one of `names`.
static OwningOpRef<ModuleOp> parseSupport(MLIRContext *context,
                                          StringRef prefix,
                                          ArrayRef<StringAttr> names) {
  OwningOpRef<ModuleOp> support = ModuleOp::create(UnknownLoc::get(context));
  SymbolTable symbols(*support);
  ParserConfig config(context, /*verifyAfterParse=*/false);
  for (StringRef source : supportFiles) {
    if (llvm::none_of(names, [&](StringRef name) {
          return source.contains(("internal @" + name + "(").str());
        }))
      continue;
    Block parsed;
    (void)parseSourceString(
        llvm::join(llvm::split(source, "gpuRuntime"), prefix), &parsed, config,
        "support");
    for (Operation &symbol : llvm::make_early_inc_range(parsed))
      if (!symbols.lookup(SymbolTable::getSymbolName(&symbol))) {
        symbol.remove();
        symbols.insert(&symbol);
      }
  }
  return support;
}

/// The user may declare a function that we call with a type of their own, such
/// as `index` for a pointer. Calling through its address suits both.
static void callThroughAddress(ModuleOp module, LLVM::LLVMFuncOp function) {
  module.walk([&](LLVM::CallOp call) {
    if (call.getCallee() != function.getName() ||
        call.getCalleeFunctionType() == function.getFunctionType())
      return;
    OpBuilder b(call);
    call.getCalleeOperandsMutable().slice(0, 0).assign(
        LLVM::AddressOfOp::create(b, call.getLoc(), function));
    call.removeCalleeAttr();
  });
}

LogicalResult HostModule::link() {
  if (lacksCall)
    return failure();
  SymbolTable present(module);
  if (!strings.empty()) {
    Builder b(module.getContext());
    addGlobal(module.getLoc(), stringsSymbol,
              LLVM::LLVMArrayType::get(b.getI8Type(), strings.size()),
              /*isConstant=*/true, b.getStringAttr(strings))
        .setLinkage(LLVM::Linkage::Internal);
  }
  if (called.empty())
    return success();

  OwningOpRef<ModuleOp> support =
      parseSupport(module.getContext(), target.api.prefix,
                   llvm::to_vector(llvm::make_first_range(called)));
  SymbolTable offered(*support);
  DeviceSymbols uses;
  DeviceSymbols::Set needed;
  auto b = OpBuilder::atBlockEnd(support->getBody());
  for (auto [name, type] : called) {
    if (Operation *symbol = offered.lookup(name))
      needed.insert_range(uses.getReachable(symbol));
    else
      needed.insert(LLVM::LLVMFuncOp::create(b, module.getLoc(), name, type));
  }

  SmallVector<LLVM::LLVMFuncOp> mismatched;
  for (Operation *symbol : needed) {
    Operation *existing = present.lookup(SymbolTable::getSymbolName(symbol));
    auto ours = dyn_cast<LLVM::LLVMFuncOp>(symbol);
    auto theirs = dyn_cast_if_present<LLVM::LLVMFuncOp>(existing);
    if (!existing)
      symbol->moveBefore(module.getBody(), module.getBody()->end());
    else if (!ours || !theirs)
      return existing->emitError()
             << "the name " << SymbolTable::getSymbolName(symbol)
             << " is taken by a function that lowered code calls";
    else if (ours.getFunctionType() != theirs.getFunctionType())
      mismatched.push_back(theirs);
  }
  for (LLVM::LLVMFuncOp function : mismatched)
    callThroughAddress(module, function);
  return success();
}
