// Lays out shared variables as the assemblers do: each at the alignment that it
// declares, and an external one at the start of the dynamic area.

#include "Steps.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;
using namespace mlir::kl;
using namespace klsim;

namespace {
struct Layout {
  MapVector<GlobalVariable *, uint64_t> offsets;
  uint64_t bytes = 0;
  Align dynamicAlignment;

  void add(GlobalVariable *variable) {
    const DataLayout &sizes = variable->getDataLayout();
    Type *type = variable->getValueType();
    Align alignment =
        variable->getAlign().value_or(sizes.getABITypeAlign(type));
    if (variable->isDeclaration())
      dynamicAlignment = std::max(dynamicAlignment, alignment);
    else if (offsets.try_emplace(variable, alignTo(bytes, alignment)).second)
      bytes = offsets[variable] + sizes.getTypeAllocSize(type);
  }
};
} // namespace

static SmallVector<Use *> getSharedUses(Function &function) {
  SmallVector<Use *> uses;
  for (Instruction &instruction : instructions(function))
    for (Use &use : instruction.operands())
      if (auto *variable = dyn_cast<GlobalVariable>(use);
          variable && variable->getAddressSpace() == sharedAddressSpace)
        uses.push_back(&use);
  return uses;
}

static Value *loadSharedBase(Body &body, IRBuilder<> &b) {
  return b.CreateLoad(b.getPtrTy(sharedAddressSpace),
                      body.getMember(b, offsetof(ThreadState, shared)));
}

/// On a device a shared address is a small offset, so it survives in 32 bits.
static void rebaseNarrowAddresses(Body &body) {
  auto isShared = [](Type *type) {
    return type->isPointerTy() &&
           type->getPointerAddressSpace() == sharedAddressSpace;
  };
  SmallVector<CastInst *> casts;
  for (Instruction &instruction : instructions(body.function))
    if (auto *cast = dyn_cast<CastInst>(&instruction))
      if ((isa<PtrToIntInst>(cast) && isShared(cast->getSrcTy())) ||
          (isa<IntToPtrInst>(cast) && isShared(cast->getDestTy())))
        casts.push_back(cast);
  for (CastInst *cast : casts) {
    IRBuilder<> b(cast);
    Value *base = loadSharedBase(body, b);
    Value *operand = cast->getOperand(0);
    cast->replaceAllUsesWith(
        isa<PtrToIntInst>(cast)
            ? b.CreateZExtOrTrunc(b.CreatePtrDiff(b.getInt8Ty(), operand, base),
                                  cast->getDestTy())
            : b.CreatePtrAdd(base,
                             b.CreateZExtOrTrunc(operand, b.getInt64Ty())));
    cast->eraseFromParent();
  }
}

static void replaceUses(Body &body, const Layout &layout) {
  Module &module = *body.function->getParent();
  IRBuilder<> words(module.getContext());
  for (auto [variable, offset] : layout.offsets)
    body.sharedVariables.push_back(ConstantStruct::getAnon(
        {createString(module, variable->getName()), words.getInt64(offset),
         words.getInt64(module.getDataLayout().getTypeAllocSize(
             variable->getValueType()))}));
  body.staticSharedBytes = layout.bytes;
  body.dynamicSharedOffset = alignTo(layout.bytes, layout.dynamicAlignment);
  for (Use *use : getSharedUses(*body.function)) {
    auto *variable = cast<GlobalVariable>(use->get());
    auto *user = cast<Instruction>(use->getUser());
    if (auto *phi = dyn_cast<PHINode>(user))
      user = phi->getIncomingBlock(*use)->getTerminator();
    IRBuilder<> b(user);
    use->set(b.CreateConstGEP1_64(b.getInt8Ty(), loadSharedBase(body, b),
                                  variable->isDeclaration()
                                      ? body.dynamicSharedOffset
                                      : layout.offsets.lookup(variable)));
  }
}

void klsim::placeSharedVariables(Module &module, MutableArrayRef<Body> bodies) {
  SmallVector<Constant *> variables;
  for (GlobalVariable &variable : module.globals())
    if (variable.getAddressSpace() == sharedAddressSpace)
      variables.push_back(&variable);
  if (variables.empty())
    return;
  convertUsersOfConstantsToInstructions(variables);

  auto addUses = [](Layout &layout, Body &body) {
    for (Use *use : getSharedUses(*body.function))
      layout.add(cast<GlobalVariable>(use->get()));
  };
  // A function that was not inlined needs one layout for all of its callers.
  Layout common;
  if (any_of(bodies, [](Body &body) {
        return !body.isKernel && !getSharedUses(*body.function).empty();
      }))
    for (Body &body : bodies)
      addUses(common, body);
  for (Body &body : bodies) {
    Layout own = common;
    addUses(own, body);
    replaceUses(body, own);
    rebaseNarrowAddresses(body);
  }
  for (Constant *variable : variables) {
    variable->removeDeadConstantUsers();
    if (variable->use_empty())
      cast<GlobalVariable>(variable)->eraseFromParent();
  }
}
