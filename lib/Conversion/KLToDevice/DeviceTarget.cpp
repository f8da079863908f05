#include "DeviceTarget.h"

#include "KernelLaunch/Dialect/Transforms/Passes.h"

using namespace mlir;
using namespace mlir::kl;

const Chip *mlir::kl::parseChipOfVendor(Operation *module,
                                        const std::string &name,
                                        Vendor vendor) {
  FailureOr<Chips> chips = parseChips(name, module->getContext());
  if (failed(chips))
    return nullptr;
  if (chips->front()->vendor == vendor)
    return chips->front();
  emitError(module->getLoc())
      << name << " is not an " << (vendor == Vendor::AMD ? "AMD" : "NVIDIA")
      << " chip";
  return nullptr;
}

Value mlir::kl::callIntrinsic(ImplicitLocOpBuilder &b, const Twine &name,
                              Type result, ValueRange arguments) {
  if (!result) {
    LLVM::CallIntrinsicOp::create(b, b.getStringAttr(name), arguments);
    return {};
  }
  return LLVM::CallIntrinsicOp::create(b, result, b.getStringAttr(name),
                                       arguments)
      .getResults();
}

Value mlir::kl::callFunction(ImplicitLocOpBuilder &b, StringRef name,
                             Type result, ValueRange arguments) {
  auto module = b.getBlock()->getParent()->getParentOfType<gpu::GPUModuleOp>();
  auto type = LLVM::LLVMFunctionType::get(
      result ? result : b.getType<LLVM::LLVMVoidType>(),
      llvm::to_vector(arguments.getTypes()));
  if (!module.lookupSymbol(name)) {
    auto atTop = OpBuilder::atBlockBegin(module.getBody());
    LLVM::LLVMFuncOp::create(atTop, b.getLoc(), name, type).setConvergent(true);
  }
  return LLVM::CallOp::create(b, type, name, arguments).getResult();
}
