// The data that the runtime reads from retargeted code.

#include "Steps.h"

using namespace llvm;
using namespace klsim;

Constant *klsim::createString(Module &module, StringRef text) {
  return IRBuilder<>(module.getContext())
      .CreateGlobalString(text, "", 0, &module);
}

static Constant *getWord(Module &module, uint64_t value) {
  return ConstantInt::get(Type::getInt64Ty(module.getContext()), value);
}

static GlobalVariable *define(Module &module, Constant *value) {
  return new GlobalVariable(module, value->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, value);
}

Constant *klsim::createList(Module &module, ArrayRef<Constant *> elements) {
  return ConstantStruct::getAnon(
      {define(module, ConstantStruct::getAnon(module.getContext(), elements)),
       getWord(module, elements.size())});
}

/// Has each emulation's calls go through a pointer that registration fills, so
/// that the object needs no symbol for it.
static SmallVector<Constant *> defineImports(Module &module) {
  SmallVector<Constant *> imports;
  auto *pointer = PointerType::getUnqual(module.getContext());
  for (Function &function : make_early_inc_range(module)) {
    StringRef name = function.getName();
    if (!name.consume_front(emulationPrefix))
      continue;
    GlobalVariable *slot = define(module, ConstantPointerNull::get(pointer));
    slot->setConstant(false);
    imports.push_back(
        ConstantStruct::getAnon({createString(module, name), slot}));
    for (User *user : make_early_inc_range(function.users())) {
      auto *call = cast<CallInst>(user);
      call->setCalledOperand(IRBuilder<>(call).CreateLoad(pointer, slot));
    }
    function.eraseFromParent();
  }
  return imports;
}

void klsim::defineImage(Module &module, StringRef symbol, const Chip &chip,
                        bool hasChecks, ArrayRef<Constant *> kernels,
                        ArrayRef<GlobalVariable *> variables) {
  SmallVector<Constant *> described;
  for (GlobalVariable *variable : variables) {
    // Two that were merged would overlap.
    variable->setUnnamedAddr(GlobalValue::UnnamedAddr::None);
    described.push_back(ConstantStruct::getAnon(
        {createString(module, variable->getName()), variable,
         getWord(module, module.getDataLayout().getTypeAllocSize(
                             variable->getValueType()))}));
  }
  for (GlobalValue &value : module.global_values())
    if (!value.isDeclaration() && !value.hasAppendingLinkage()) {
      value.setVisibility(GlobalValue::DefaultVisibility);
      value.setLinkage(GlobalValue::InternalLinkage);
    }
  GlobalVariable *image = define(
      module, ConstantStruct::getAnon(
                  {getWord(module, Image::currentMagic),
                   createString(module, chip.name), getWord(module, hasChecks),
                   createList(module, kernels), createList(module, described),
                   createList(module, defineImports(module))}));
  image->setName(symbol);
  image->setLinkage(GlobalValue::ExternalLinkage);
  image->setDSOLocal(false);
}
