// The constructor that tells the runtime about images and kernels, as clang's
// does.

#include "HostModule.h"
#include "KernelLaunch/Conversion/Passes.h"

using namespace mlir;
using namespace mlir::kl;

std::string mlir::kl::getImageSymbol(gpu::GPUModuleOp module) {
  return ("kl.image." + module.getName()).str();
}

/// The record that points the runtime, and tools such as cuobjdump, at an
/// image.
static LLVM::GlobalOp buildWrapper(HostModule &host, gpu::GPUModuleOp module) {
  ImplicitLocOpBuilder b(module.getLoc(), module.getContext());
  LLVM::GlobalOp image = host.addGlobal(module.getLoc(), getImageSymbol(module),
                                        b.getI8Type(), /*isConstant=*/true);
  image.setLinkage(LLVM::Linkage::External);
  image.setSection(StringRef(host.api.imageSection));
  image.setAlignment(host.api.imageAlignment);

  auto type = LLVM::LLVMStructType::getLiteral(
      b.getContext(),
      {b.getI32Type(), b.getI32Type(), host.pointerType, host.pointerType});
  LLVM::GlobalOp wrapper =
      host.addGlobal(module.getLoc(), "kl.wrapper." + module.getName(), type,
                     /*isConstant=*/true);
  wrapper.setSection(StringRef(host.api.wrapperSection));
  wrapper.setAlignment(8);
  b.createBlock(&wrapper.getInitializerRegion());
  Value fields[] = {Int::i32(b, host.api.wrapperMagic), Int::i32(b, 1),
                    LLVM::AddressOfOp::create(b, image)};
  Value record = LLVM::ZeroOp::create(b, type);
  for (auto [position, field] : llvm::enumerate(fields))
    record = LLVM::InsertValueOp::create(b, record, field,
                                         static_cast<int64_t>(position));
  LLVM::ReturnOp::create(b, record);
  return wrapper;
}

/// Adds an empty function, and leaves `b` before its return.
static LLVM::LLVMFuncOp startFunction(HostModule &host, ImplicitLocOpBuilder &b,
                                      StringRef name) {
  b.setInsertionPointToEnd(host.module.getBody());
  auto function = LLVM::LLVMFuncOp::create(
      b, name, LLVM::LLVMFunctionType::get(b.getType<LLVM::LLVMVoidType>(), {}),
      LLVM::Linkage::Internal);
  b.setInsertionPointToStart(function.addEntryBlock(b));
  b.setInsertionPoint(LLVM::ReturnOp::create(b, ValueRange()));
  return function;
}

void mlir::kl::buildRegistration(HostModule &host,
                                 ArrayRef<gpu::GPUModuleOp> modules) {
  if (modules.empty())
    return;
  ImplicitLocOpBuilder start(host.module.getLoc(), host.module.getContext());
  ImplicitLocOpBuilder end = start;
  LLVM::LLVMFuncOp constructor = startFunction(host, start, "kl.register");
  LLVM::LLVMFuncOp destructor = startFunction(host, end, "kl.unregister");
  std::string prefix = "__" + std::string(host.api.prefix);

  for (gpu::GPUModuleOp module : modules) {
    Value wrapper =
        LLVM::AddressOfOp::create(start, buildWrapper(host, module));
    LLVM::GlobalOp slot = host.addGlobal(
        module.getLoc(), "kl.handle." + module.getName(), start.getI64Type(),
        /*isConstant=*/false, start.getI64IntegerAttr(0));
    Value handle = host.call(start, prefix + "RegisterFatBinary",
                             host.pointerType, wrapper);
    LLVM::StoreOp::create(start, handle,
                          LLVM::AddressOfOp::create(start, slot));
    for (Kernel kernel : getKernels(module))
      host.call(start, "kl.register_kernel", Type(),
                {handle, host.getKey(start, kernel),
                 host.getString(start, kernel.getName())});
    if (host.api.endsRegistration)
      host.call(start, prefix + "RegisterFatBinaryEnd", Type(), handle);

    Value stored = LLVM::LoadOp::create(end, host.pointerType,
                                        LLVM::AddressOfOp::create(end, slot));
    host.call(end, prefix + "UnregisterFatBinary", Type(), stored);
  }
  // A global destructor would run after the runtime's own exit handlers.
  host.call(start, "atexit", start.getI32Type(),
            LLVM::AddressOfOp::create(start, destructor).getResult());

  // First in the module, since its other constructors may launch.
  constexpr int32_t priority = 65535;
  start.setInsertionPointToStart(host.module.getBody());
  LLVM::GlobalCtorsOp::create(
      start, start.getArrayAttr(FlatSymbolRefAttr::get(constructor)),
      start.getI32ArrayAttr(priority),
      start.getArrayAttr(start.getAttr<LLVM::ZeroAttr>()));
}
