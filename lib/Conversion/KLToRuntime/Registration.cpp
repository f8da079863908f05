// The constructor that tells the runtime about images, kernels and variables,
// as clang's does.

#include "KernelLaunch/Conversion/Passes.h"
#include "Launch.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::kl;

std::string mlir::kl::getImageSymbol(gpu::GPUModuleOp module) {
  return ("kl.image." + module.getName()).str();
}

Value mlir::kl::getShadow(HostModule &host, ImplicitLocOpBuilder &b,
                          Operation *variable) {
  StringAttr publicName = getExportName(variable);
  std::string name =
      publicName
          ? publicName.str()
          : ("kl.variable." +
             SymbolTable::getSymbolName(variable->getParentOp()).getValue() +
             "." + SymbolTable::getSymbolName(variable).getValue())
                .str();
  if (!host.added.contains(name)) {
    Storage storage = getVariableStorage(variable).value_or(Storage());
    LLVM::GlobalOp shadow =
        host.addGlobal(variable->getLoc(), name,
                       LLVM::LLVMArrayType::get(b.getI8Type(), storage.bytes),
                       /*isConstant=*/false, b.getAttr<LLVM::ZeroAttr>());
    shadow.setAlignment(storage.alignment);
    if (publicName)
      shadow.setLinkage(LLVM::Linkage::External);
    host.added[name] = shadow;
  }
  return LLVM::AddressOfOp::create(b, host.pointerType, name);
}

static bool isInConstantMemory(Operation *variable) {
  if (auto global = dyn_cast<LLVM::GlobalOp>(variable))
    return global.getAddrSpace() == constantAddressSpace;
  auto space = dyn_cast_if_present<IntegerAttr>(
      cast<memref::GlobalOp>(variable).getType().getMemorySpace());
  return space && space.getValue() == constantAddressSpace;
}

static void registerContents(HostModule &host, ImplicitLocOpBuilder &b,
                             gpu::GPUModuleOp module, Value handle) {
  for (Kernel kernel : getKernels(module))
    if (!kernel.isExternal())
      host.call(b, "kl.register_kernel", Type(),
                {handle, getKey(host, b, kernel),
                 host.getString(b, kernel.getName())});
  const HostTarget &target = host.target;
  bool hasNarrowSize =
      !target.isHIP() && target.sdk && *target.sdk < llvm::VersionTuple(9);
  for (Operation *variable : getRegisteredVariables(module)) {
    Value name = host.getString(b, SymbolTable::getSymbolName(variable));
    int64_t bytes = getVariableStorage(variable).value_or(Storage()).bytes;
    host.callInternal(b, "RegisterVar", Type(),
                      {handle, getShadow(host, b, variable), name, name,
                       Int::i32(b, isExternalVariable(variable)),
                       Int::constant(b, hasNarrowSize ? 32 : 64, bytes),
                       Int::i32(b, isInConstantMemory(variable)),
                       Int::i32(b, 0)});
  }
}

/// The record that points the runtime, and tools such as cuobjdump, at an
/// image.
static LLVM::GlobalOp buildWrapper(HostModule &host, gpu::GPUModuleOp module,
                                   const Twine &name, StringRef imageSection) {
  const RuntimeAPI &api = host.target.api;
  ImplicitLocOpBuilder b(module.getLoc(), module.getContext());
  LLVM::GlobalOp image = host.addGlobal(module.getLoc(), getImageSymbol(module),
                                        b.getI8Type(), /*isConstant=*/true);
  image.setLinkage(LLVM::Linkage::External);
  image.setSection(imageSection);
  image.setAlignment(api.imageAlignment);

  auto type = LLVM::LLVMStructType::getLiteral(
      b.getContext(),
      {b.getI32Type(), b.getI32Type(), host.pointerType, host.pointerType});
  LLVM::GlobalOp wrapper =
      host.addGlobal(module.getLoc(), name, type, /*isConstant=*/true);
  wrapper.setSection(StringRef(api.wrapperSection));
  wrapper.setAlignment(8);
  b.createBlock(&wrapper.getInitializerRegion());
  Value fields[] = {Int::i32(b, api.wrapperMagic), Int::i32(b, 1),
                    LLVM::AddressOfOp::create(b, image)};
  Value record = LLVM::ZeroOp::create(b, type);
  for (auto [position, field] : llvm::enumerate(fields))
    record = LLVM::InsertValueOp::create(b, record, field,
                                         static_cast<int64_t>(position));
  LLVM::ReturnOp::create(b, record);
  return wrapper;
}

namespace {
/// A new, empty function, and a builder that adds to it.
struct Routine {
  Routine(HostModule &host, const Twine &name, ArrayRef<Type> parameters = {})
      : b(ImplicitLocOpBuilder::atBlockEnd(host.module.getLoc(),
                                           host.module.getBody())),
        function(LLVM::LLVMFuncOp::create(
            b, name.str(),
            LLVM::LLVMFunctionType::get(b.getType<LLVM::LLVMVoidType>(),
                                        parameters),
            LLVM::Linkage::Internal)) {
    b.setInsertionPointToStart(function.addEntryBlock(b));
    b.setInsertionPoint(LLVM::ReturnOp::create(b, ValueRange()));
  }

  ImplicitLocOpBuilder b;
  LLVM::LLVMFuncOp function;
};
} // namespace

static void registerImages(HostModule &host, ImplicitLocOpBuilder &b,
                           ArrayRef<gpu::GPUModuleOp> modules) {
  const HostTarget &target = host.target;
  // clang takes the legacy calls to mean a runtime that is as old.
  bool ends = target.api.endsRegistration &&
              !target.findNewerSDKFor("RegisterFatBinaryEnd") &&
              target.options.launchABI != LaunchABI::Legacy;
  Routine exit(host, "kl.unregister");
  for (gpu::GPUModuleOp module : modules) {
    LLVM::GlobalOp wrapper =
        buildWrapper(host, module, "kl.wrapper." + module.getName(),
                     target.api.imageSection);
    LLVM::GlobalOp slot = host.addGlobal(
        module.getLoc(), "kl.handle." + module.getName(), b.getI64Type(),
        /*isConstant=*/false, b.getI64IntegerAttr(0));
    Value handle =
        host.callInternal(b, "RegisterFatBinary", host.pointerType,
                          LLVM::AddressOfOp::create(b, wrapper).getResult());
    LLVM::StoreOp::create(b, handle, LLVM::AddressOfOp::create(b, slot));
    registerContents(host, b, module, handle);
    if (ends)
      host.callInternal(b, "RegisterFatBinaryEnd", Type(), handle);

    Value stored = LLVM::LoadOp::create(
        exit.b, host.pointerType, LLVM::AddressOfOp::create(exit.b, slot));
    host.callInternal(exit.b, "UnregisterFatBinary", Type(), stored);
  }
  // A global destructor would run after the runtime's own exit handlers.
  host.call(b, "atexit", b.getI32Type(),
            LLVM::AddressOfOp::create(b, exit.function).getResult());
}

/// `nvcc -dlink` finds the id and the wrapper, and defines the function that
/// registers the linked image and then calls back.
static void registerRelocatable(HostModule &host, ImplicitLocOpBuilder &b,
                                gpu::GPUModuleOp module) {
  std::string id = ("__nv_" + module.getName()).str();
  LLVM::GlobalOp wrapper =
      buildWrapper(host, module, "__fatbinwrap" + id, "__nv_relfatbin");
  wrapper.setLinkage(LLVM::Linkage::External);
  LLVM::GlobalOp idText =
      host.addGlobal(module.getLoc(), "kl.id." + module.getName(),
                     LLVM::LLVMArrayType::get(b.getI8Type(), id.size() + 1),
                     /*isConstant=*/true, b.getStringAttr(id + '\0'));
  idText.setSection("__nv_module_id");
  idText.setAlignment(32);
  Routine contents(host, "kl.register." + module.getName(), host.pointerType);
  registerContents(host, contents.b, module, contents.function.getArgument(0));
  Routine nothing(host, "kl.ignore." + module.getName(), host.pointerType);
  host.callInternal(b, "RegisterLinkedBinary" + id, Type(),
                    {LLVM::AddressOfOp::create(b, contents.function),
                     LLVM::AddressOfOp::create(b, wrapper),
                     LLVM::AddressOfOp::create(b, idText),
                     LLVM::AddressOfOp::create(b, nothing.function)});
}

/// Without a registration, nothing else would ask for them.
static void defineExports(HostModule &host,
                          ArrayRef<gpu::GPUModuleOp> modules) {
  Block unused;
  auto b = ImplicitLocOpBuilder::atBlockEnd(host.module.getLoc(),
                                            host.module.getBody());
  b.setInsertionPointToStart(&unused);
  for (gpu::GPUModuleOp module : modules)
    for (Operation &symbol : *module.getBody()) {
      if (!getExportName(&symbol))
        continue;
      if (Kernel kernel = Kernel::from(&symbol))
        getKey(host, b, kernel);
      else
        getShadow(host, b, &symbol);
    }
}

/// The last that a constructor or destructor can have.
static constexpr int32_t priority = 65535;

static void buildCleanup(HostModule &host) {
  Routine end(host, "kl.clean_up");
  for (auto [name, variable] : host.cleanups) {
    SmallVector<Value, 1> arguments;
    if (variable)
      arguments.push_back(
          LLVM::AddressOfOp::create(end.b, cast<LLVM::GlobalOp>(variable)));
    host.call(end.b, name, Type(), arguments);
  }
  auto b = ImplicitLocOpBuilder::atBlockEnd(host.module.getLoc(),
                                            host.module.getBody());
  LLVM::GlobalDtorsOp::create(
      b, b.getArrayAttr(FlatSymbolRefAttr::get(end.function)),
      b.getI32ArrayAttr(priority), b.getArrayAttr(b.getAttr<LLVM::ZeroAttr>()));
}

void mlir::kl::buildRegistration(HostModule &host) {
  if (!host.cleanups.empty())
    buildCleanup(host);
  auto modules = getShards(host.module);
  if (modules.empty() || host.target.options.hostOnly)
    return defineExports(host, modules);
  Routine start(host, "kl.register");
  if (host.target.options.relocatable)
    for (gpu::GPUModuleOp module : modules)
      registerRelocatable(host, start.b, module);
  else
    registerImages(host, start.b, modules);

  // First in the module, since its other constructors may launch.
  auto b = ImplicitLocOpBuilder::atBlockBegin(host.module.getLoc(),
                                              host.module.getBody());
  LLVM::GlobalCtorsOp::create(
      b, b.getArrayAttr(FlatSymbolRefAttr::get(start.function)),
      b.getI32ArrayAttr(priority), b.getArrayAttr(b.getAttr<LLVM::ZeroAttr>()));
}
