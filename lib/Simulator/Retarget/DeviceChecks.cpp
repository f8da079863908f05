// Adds a call of the runtime before each access of a kernel to memory.

#include "Accesses.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/AMDGPUAddrSpace.h"

using namespace llvm;
using namespace klsim;

/// A compare-and-swap loop starts with a plain load of its first guess, which
/// other threads' updates may overtake without harm.
static bool seedsExchange(const Access &access) {
  if (!isa<LoadInst>(access.instruction) || !access.instruction->hasOneUse() ||
      !isa<PHINode>(access.instruction->user_back()))
    return false;
  return any_of(access.address->users(), IsaPred<AtomicCmpXchgInst>);
}

/// The size of `base` if it is a variable on the stack, and otherwise 0.
static uint64_t getLocalBytes(Value *base, const DataLayout &sizes) {
  if (auto *local = dyn_cast<AllocaInst>(base))
    return local->getAllocationSize(sizes)
        .value_or(TypeSize::getZero())
        .getFixedValue();
  auto *parameter = dyn_cast<Argument>(base);
  Type *pointee =
      parameter ? parameter->getPointeeInMemoryValueType() : nullptr;
  return pointee ? sizes.getTypeAllocSize(pointee).getFixedValue() : 0;
}

/// The same at run time, for a `base` that may be any of the function's
/// variables.
static Value *getExtent(IRBuilder<> &b, Value *base,
                        ArrayRef<AllocaInst *> locals) {
  const DataLayout &sizes = b.GetInsertBlock()->getDataLayout();
  Value *extent = b.getInt64(getLocalBytes(base, sizes));
  if (!isa<Instruction>(base) || isa<AllocaInst>(base))
    return extent;
  for (AllocaInst *local : locals)
    extent = b.CreateSelect(b.CreateICmpEQ(toWord(b, base), toWord(b, local)),
                            b.getInt64(getLocalBytes(local, sizes)), extent);
  return extent;
}

/// Moves them to the top, where every access can refer to them.
static SmallVector<AllocaInst *> gatherLocals(Function &function) {
  SmallVector<AllocaInst *> locals;
  for (Instruction &instruction : function.getEntryBlock())
    if (auto *local = dyn_cast<AllocaInst>(&instruction);
        local && local->isStaticAlloca())
      locals.push_back(local);
  for (AllocaInst *local : reverse(locals))
    local->moveBefore(function.getEntryBlock().begin());
  return locals;
}

static bool readsLaunchData(Value *base) {
  auto *call = dyn_cast<IntrinsicInst>(base);
  return call && call->getType()->getPointerAddressSpace() ==
                     AMDGPUAS::CONSTANT_ADDRESS;
}

/// AMD spells a barrier as fence, barrier, fence, and the barrier says it all.
static bool isBesideBarrier(FenceInst &fence) {
  auto isBarrier = [](Instruction *neighbour) {
    auto *call = dyn_cast_if_present<IntrinsicInst>(neighbour);
    return call && call->getCalledFunction()->getName().ends_with("barrier");
  };
  return isBarrier(fence.getPrevNode()) || isBarrier(fence.getNextNode());
}

void klsim::addDeviceChecks(Body &body) {
  body.needsFibers = true;
  body.accessGranule = 16;
  SmallVector<AllocaInst *> locals = gatherLocals(*body.function);
  for (Access &access : findAccesses(*body.function)) {
    Value *base = getUnderlyingObject(access.address, /*MaxLookup=*/0);
    if (readsLaunchData(base))
      continue;
    access.site.flags |= seedsExchange(access) ? Site::Atomic : 0;
    IRBuilder<> b(access.instruction);
    Value *value = b.getInt64(0);
    if (access.value && fitsWord(access.value->getType())) {
      access.site.flags |= Site::HasValue;
      value = b.CreateFreeze(toWord(b, access.value));
    }
    // A kernel's own pointers cannot lead to shared memory.
    if (!isa<AllocaInst>(base) && !(body.isKernel && isa<Argument>(base))) {
      auto *bytes = dyn_cast<ConstantInt>(access.bytes);
      body.accessGranule =
          MinAlign(MinAlign(body.accessGranule, access.site.alignment),
                   bytes ? bytes->getZExtValue() : 1);
    }
    CallInst *call = body.callEmulation(
        b, *findEmulation("access"),
        {toWord(b, access.address), toWord(b, access.bytes), toWord(b, base),
         getExtent(b, base, locals), value});
    body.calls[call].site = access.site;
  }
  for (Instruction &instruction : instructions(body.function)) {
    // An address out of bounds must reach its check, not become poison.
    if (auto *offset = dyn_cast<GetElementPtrInst>(&instruction))
      offset->setNoWrapFlags(GEPNoWrapFlags::none());
    if (auto *fence = dyn_cast<FenceInst>(&instruction);
        fence && !isBesideBarrier(*fence)) {
      IRBuilder<> b(fence);
      body.callEmulation(b, *findEmulation("fence"));
    }
  }
}
