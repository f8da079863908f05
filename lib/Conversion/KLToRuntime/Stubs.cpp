// The host side of a kernel, under the names that nvcc and clang give theirs.

#include "Launch.h"

#include "KernelLaunch/Dialect/IR/CNames.h"

using namespace mlir;
using namespace mlir::kl;

LLVM::LLVMFunctionType mlir::kl::getStubType(MLIRContext *context,
                                             ArrayRef<CParameter> parameters,
                                             bool returnsStatus) {
  SmallVector<Type> types;
  for (const CParameter &parameter : parameters)
    llvm::append_range(types, parameter.types);
  return LLVM::LLVMFunctionType::get(returnsStatus
                                         ? Type(IntegerType::get(context, 32))
                                         : LLVM::LLVMVoidType::get(context),
                                     types);
}

ArrayAttr mlir::kl::getStubArgumentAttributes(MLIRContext *context,
                                              ArrayRef<CParameter> parameters) {
  SmallVector<Attribute> all;
  for (const CParameter &parameter : parameters) {
    size_t first = all.size();
    all.append(parameter.types.size(), DictionaryAttr::get(context));
    if (parameter.attributes)
      all[first] = parameter.attributes;
  }
  return ArrayAttr::get(context, all);
}

/// Returns where each parameter's value is.
static SmallVector<Value> spill(ImplicitLocOpBuilder &b,
                                const ArgumentArea &area,
                                ArrayRef<CParameter> parameters,
                                ValueRange values) {
  SmallVector<Value> addresses;
  for (auto [index, parameter] : llvm::enumerate(parameters)) {
    ValueRange words = values.take_front(parameter.types.size());
    values = values.drop_front(words.size());
    addresses.push_back(parameter.isInMemory ? words.front()
                                             : area.getSlot(index));
    if (!parameter.isInMemory)
      for (auto [word, value] : llvm::enumerate(words))
        LLVM::StoreOp::create(
            b, value,
            offsetPointer(b, addresses.back(), 8 * static_cast<int64_t>(word)));
  }
  return addresses;
}

namespace {
/// Where a stub has the runtime write the configuration.
enum PoppedOffset : uint8_t {
  GridAt = 0,
  BlockAt = 16,
  SharedAt = 32,
  StreamAt = 40,
  End = 48
};
} // namespace

static Value popAndLaunch(HostModule &host, ImplicitLocOpBuilder &b,
                          Kernel kernel, const ArgumentArea &area,
                          ValueRange addresses) {
  Value popped = area.getExtra();
  auto at = [&](int64_t offset) { return offsetPointer(b, popped, offset); };
  auto load = [&](Type type, int64_t offset) -> Value {
    return LLVM::LoadOp::create(b, type, at(offset));
  };
  auto loadDim3 = [&](int64_t offset) -> std::array<Value, 2> {
    return {load(b.getI64Type(), offset), load(b.getI32Type(), offset + 8)};
  };
  Value status =
      host.callInternal(b, "PopCallConfiguration", b.getI32Type(),
                        {at(GridAt), at(BlockAt), at(SharedAt), at(StreamAt)});
  auto launch = [&] {
    Value key = getKey(host, b, kernel);
    Int sharedBytes(b, load(b.getI64Type(), SharedAt));
    // Our own launches have done this already.
    if (getExportName(kernel.getFunction()))
      optIn(host, b, kernel, key, sharedBytes);
    std::array<Value, 2> grid = loadDim3(GridAt);
    std::array<Value, 2> block = loadDim3(BlockAt);
    Value stream = load(host.pointerType, StreamAt);
    return callLaunchKernel(host, b, /*isCooperative=*/false, key, grid, block,
                            area.fill(addresses), sharedBytes, stream);
  };
  return Int(b, status).equals(0).branch(b.getI32Type(), launch,
                                         [&] { return status; });
}

static Value setUpAndLaunch(HostModule &host, ImplicitLocOpBuilder &b,
                            Kernel kernel, ArrayRef<KernelParameter> parameters,
                            ValueRange addresses) {
  Value status = host.getStatus(b, Status::Success);
  auto unlessFailed = [&](function_ref<Value()> step) {
    Value previous = status;
    status = Int(b, previous).equals(0).branch(b.getI32Type(), step, [&] {
      return previous;
    });
  };
  Storage all;
  for (auto [parameter, address] : llvm::zip_equal(parameters, addresses))
    unlessFailed([&] {
      return host.callRuntime(b, "SetupArgument",
                              {address, Int::i64(b, parameter.storage.bytes),
                               Int::i64(b, all.append(parameter.storage))});
    });
  unlessFailed([&] {
    return host.callRuntime(b, host.target.api.legacyLaunch,
                            getKey(host, b, kernel));
  });
  return status;
}

static void buildStubBody(HostModule &host, LLVM::LLVMFuncOp stub,
                          Kernel kernel, ArrayRef<KernelParameter> parameters,
                          ArrayRef<CParameter> passed) {
  ImplicitLocOpBuilder b(stub.getLoc(), stub.getContext());
  b.setInsertionPointToStart(stub.addEntryBlock(b));
  ArgumentArea area(host, b, parameters, End);
  SmallVector<Value> addresses = spill(b, area, passed, stub.getArguments());
  LLVM::ReturnOp::create(
      b, host.target.options.launchABI == LaunchABI::Legacy
             ? setUpAndLaunch(host, b, kernel, parameters, addresses)
             : popAndLaunch(host, b, kernel, area, addresses));
}

/// The kernel's name outside the object, or null.
static StringAttr getPublicName(Kernel kernel) {
  return kernel.isExternal() ? kernel.getName()
                             : getExportName(kernel.getFunction());
}

static std::string getPrivateName(StringRef kind, Kernel kernel) {
  StringRef owner = SymbolTable::getSymbolName(kernel->getParentOp());
  return ("kl." + kind + "." + owner + "." + kernel.getName().getValue()).str();
}

static std::string getStubName(const HostTarget &target, Kernel kernel) {
  StringAttr name = getPublicName(kernel);
  if (!name)
    return getPrivateName("stub", kernel);
  bool isClangs =
      target.isHIP() || (kernel.isExternal() &&
                         target.options.externalKernels == CUDACompiler::Clang);
  return isClangs ? getClangStubName(name) : name.str();
}

/// Makes the initial value of `global`, or what it aliases, the stub's address.
static void pointAtStub(Operation *global, LLVM::LLVMFuncOp stub) {
  ImplicitLocOpBuilder b(global->getLoc(), global->getContext());
  b.createBlock(&global->getRegion(0));
  LLVM::ReturnOp::create(b, LLVM::AddressOfOp::create(b, stub).getResult());
}

LLVM::LLVMFuncOp mlir::kl::getStub(HostModule &host, Kernel kernel) {
  std::string name = getStubName(host.target, kernel);
  if (Operation *existing = host.added.lookup(name))
    return cast<LLVM::LLVMFuncOp>(existing);
  // Host lowering has checked every kernel's parameters.
  KernelParameters parameters =
      *getParameters(kernel, [&] { return kernel->emitError(); });
  SmallVector<CParameter> passed = classify(parameters, host.target.triple);
  auto b =
      ImplicitLocOpBuilder::atBlockEnd(kernel->getLoc(), host.module.getBody());
  StringAttr publicName = getPublicName(kernel);
  auto stub = LLVM::LLVMFuncOp::create(
      b, name, getStubType(b.getContext(), passed, !kernel.isExternal()),
      publicName ? LLVM::Linkage::External : LLVM::Linkage::Internal);
  stub.setArgAttrsAttr(getStubArgumentAttributes(b.getContext(), passed));
  host.added[name] = stub;
  if (kernel.isExternal())
    return stub;
  buildStubBody(host, stub, kernel, parameters, passed);
  // One address under both names, so that either compiler's `&kernel` is the
  // key.
  if (publicName && !host.target.isHIP())
    pointAtStub(LLVM::AliasOp::create(b, stub.getFunctionType(),
                                      LLVM::Linkage::External,
                                      getClangStubName(publicName)),
                stub);
  return stub;
}

Value mlir::kl::getKey(HostModule &host, ImplicitLocOpBuilder &b,
                       Kernel kernel) {
  StringAttr publicName = getPublicName(kernel);
  bool hasStub =
      publicName || host.target.options.launchABI != LaunchABI::Direct;
  if (hasStub && !host.target.isHIP())
    return LLVM::AddressOfOp::create(b, getStub(host, kernel));

  // Any address will do for a key without a stub. HIP's holds the stub's.
  std::string name =
      publicName ? publicName.str() : getPrivateName("kernel", kernel);
  if (!host.added.contains(name)) {
    LLVM::GlobalOp key =
        hasStub ? host.addGlobal(kernel->getLoc(), name, host.pointerType, true)
                : host.addGlobal(kernel->getLoc(), name, b.getI64Type(), false,
                                 b.getI64IntegerAttr(0));
    host.added[name] = key;
    if (publicName)
      key.setLinkage(LLVM::Linkage::External);
    if (hasStub && !kernel.isExternal())
      pointAtStub(key, getStub(host, kernel));
  }
  return LLVM::AddressOfOp::create(b, host.pointerType, name);
}
