#include "HostCode.h"

#include "KernelLaunch/Conversion/Passes.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Linker/Linker.h"

#include <map>

using namespace mlir;
using namespace mlir::kl;

/// A function that calls others and has no loop spends its time in them, so
/// optimising it would take longer than it could ever save.
static bool isWorthOptimizing(llvm::Function &function) {
  // Its loop probes a hash set, and nearly always runs once.
  if (function.getName() == "kl.opt_in")
    return false;
  for (auto cycle = llvm::scc_begin(&function); !cycle.isAtEnd(); ++cycle)
    if (cycle.hasCycle())
      return true;
  return llvm::none_of(
      llvm::instructions(function), [](llvm::Instruction &step) {
        return isa<llvm::CallBase>(step) && !isa<llvm::IntrinsicInst>(step);
      });
}

LogicalResult mlir::kl::translateHost(CodeGen &code, const HostTarget &target,
                                      bool hasLineTables) {
  auto module = cast<ModuleOp>(code.getSource());
  if (TimingScope timing = code.time("Lower");
      failed(lowerHost(module, target)))
    return failure();
  eraseOutlines(module);
  if (hasLineTables)
    addLineTables(module);
  return code.translate(createTargetMachine(target.triple, "generic", "",
                                            llvm::CodeGenOptLevel::None));
}

void mlir::kl::chooseWhatToOptimize(CodeGen &code) {
  SmallVector<llvm::Function *> glue;
  for (llvm::Function &function : code.getModule()) {
    if (function.isDeclaration())
      continue;
    if (isWorthOptimizing(function))
      code.getMachine().setOptLevel(llvm::CodeGenOptLevel::Default);
    else
      glue.push_back(&function);
  }
  if (code.getMachine().getOptLevel() == llvm::CodeGenOptLevel::None)
    return;
  for (llvm::Function *function : glue) {
    if (function->hasFnAttribute(llvm::Attribute::AlwaysInline))
      continue;
    function->addFnAttr(llvm::Attribute::OptimizeNone);
    function->addFnAttr(llvm::Attribute::NoInline);
  }
}

void mlir::kl::linkImages(CodeGen &code, const std::vector<Image> &images) {
  llvm::Module &module = code.getModule();
  for (const Image &image : images) {
    llvm::Linker::linkModules(
        module, llvm::cantFail(llvm::parseBitcodeFile(
                    {image.bytes, image.symbol}, module.getContext())));
    module.getNamedGlobal(image.symbol)
        ->setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

void mlir::kl::defineImage(llvm::Module &module, StringRef symbol,
                           StringRef bytes) {
  llvm::GlobalVariable *variable = module.getNamedGlobal(symbol);
  variable->replaceInitializer(llvm::ConstantDataArray::getString(
      module.getContext(), bytes, /*AddNull=*/false));
  variable->setLinkage(llvm::GlobalValue::InternalLinkage);
}

/// Erases the list `name`, and returns its functions by priority.
static SmallVector<llvm::Function *> takeFunctionList(llvm::Module &module,
                                                      StringRef name) {
  llvm::GlobalVariable *list = module.getNamedGlobal(name);
  if (!list)
    return {};
  std::multimap<uint64_t, llvm::Function *> byPriority;
  for (llvm::Value *operand : list->getInitializer()->operands()) {
    auto *entry = cast<llvm::Constant>(operand);
    if (auto *function =
            dyn_cast<llvm::Function>(entry->getAggregateElement(1)))
      byPriority.emplace(
          entry->getAggregateElement(0U)->getUniqueInteger().getZExtValue(),
          function);
  }
  list->eraseFromParent();
  return llvm::to_vector(llvm::make_second_range(byPriority));
}

void mlir::kl::defineInitializer(llvm::Module &module) {
  llvm::IRBuilder<> b(module.getContext());
  auto *initializer = llvm::Function::Create(
      llvm::FunctionType::get(b.getVoidTy(), false),
      llvm::GlobalValue::ExternalLinkage, initializerSymbol, module);
  b.SetInsertPoint(llvm::BasicBlock::Create(b.getContext(), "", initializer));
  for (llvm::Function *constructor :
       takeFunctionList(module, "llvm.global_ctors"))
    b.CreateCall(initializer->getFunctionType(), constructor);
  for (llvm::Function *destructor :
       takeFunctionList(module, "llvm.global_dtors"))
    b.CreateCall(
        module.getOrInsertFunction("atexit", b.getInt32Ty(), b.getPtrTy()),
        destructor);
  b.CreateRetVoid();
}
