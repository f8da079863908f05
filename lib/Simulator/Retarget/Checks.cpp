// Adds a call of the runtime before each access to memory.

#include "Steps.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace klsim;

namespace {
struct Access {
  Instruction *instruction;
  Value *address;
  Value *bytes;
  Site site;
  /// What a plain store writes.
  Value *value = nullptr;
};
} // namespace

static uint32_t getOrderingFlags(Instruction &instruction,
                                 AtomicOrdering ordering) {
  if (!instruction.isAtomic() && !instruction.isVolatile())
    return 0;
  // An update whose result goes unused tells its thread nothing.
  return Site::Atomic | (isReleaseOrStronger(ordering) ? Site::Releases : 0) |
         (isAcquireOrStronger(ordering) && mayPoll(instruction) ? Site::Acquires
                                                                : 0);
}

static SmallVector<Access> findAccesses(Function &function) {
  SmallVector<Access> accesses;
  for (Instruction &instruction : instructions(function)) {
    auto addTyped = [&](auto *access, Type *type, uint32_t flags,
                        AtomicOrdering ordering) {
      flags |= getOrderingFlags(instruction, ordering) |
               (type->isAggregateType() ? Site::Aggregate : 0);
      accesses.push_back(
          {access,
           access->getPointerOperand(),
           ConstantInt::get(Type::getInt64Ty(function.getContext()),
                            function.getDataLayout().getTypeStoreSize(type)),
           {.flags = flags,
            .alignment = static_cast<uint32_t>(access->getAlign().value())}});
    };
    auto addRange = [&](Value *address, Value *bytes, uint32_t flags) {
      accesses.push_back({&instruction,
                          address,
                          bytes,
                          {.flags = flags | Site::Aggregate, .alignment = 1}});
    };
    constexpr uint32_t updates = Site::Reads | Site::Writes;
    if (auto *load = dyn_cast<LoadInst>(&instruction)) {
      addTyped(load, load->getType(), Site::Reads, load->getOrdering());
    } else if (auto *store = dyn_cast<StoreInst>(&instruction)) {
      addTyped(store, store->getValueOperand()->getType(), Site::Writes,
               store->getOrdering());
      accesses.back().value = store->getValueOperand();
    } else if (auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
      // An exchange may be what first gives the memory a value.
      bool onlyWrites =
          update->getOperation() == AtomicRMWInst::Xchg && update->use_empty();
      addTyped(update, update->getType(), onlyWrites ? Site::Writes : updates,
               update->getOrdering());
    } else if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      addTyped(exchange, exchange->getCompareOperand()->getType(), updates,
               exchange->getSuccessOrdering());
    } else if (auto *bulk = dyn_cast<MemIntrinsic>(&instruction)) {
      if (auto *transfer = dyn_cast<MemTransferInst>(bulk))
        addRange(transfer->getRawSource(), bulk->getLength(), Site::Reads);
      addRange(bulk->getRawDest(), bulk->getLength(), Site::Writes);
    }
  }
  return accesses;
}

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
  return call && call->getType()->getPointerAddressSpace() == 4;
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

static bool callsRuntime(const CallInst &call) {
  StringRef name = call.getCalledOperand()->getName();
  return name.starts_with("cuda") || name.starts_with("hip") ||
         name.ends_with("PushCallConfiguration") ||
         name == "kl.launch_extended";
}

void klsim::addHostChecks(Module &module) {
  SiteTable sites(module);
  IRBuilder<> b(module.getContext());
  auto call = [&](StringRef name, ArrayRef<Value *> arguments) {
    auto types =
        map_to_vector(arguments, [](Value *value) { return value->getType(); });
    b.CreateCall(module.getOrInsertFunction(
                     name, FunctionType::get(b.getVoidTy(), types, false)),
                 arguments);
  };
  for (Function &function : module) {
    // Our support functions act for their callers.
    if (function.getName().starts_with("kl.") ||
        function.getName() == "kl_on_error")
      continue;
    for (const Access &access : findAccesses(function)) {
      // The area for a runtime call's arguments is ours. A memref's is no
      // array.
      auto *local = dyn_cast<AllocaInst>(getUnderlyingObject(access.address));
      if (local && local->getAllocatedType()->isArrayTy())
        continue;
      b.SetInsertPoint(access.instruction);
      call("klsimCheckHostAccess",
           {b.CreateAddrSpaceCast(access.address, b.getPtrTy()),
            toWord(b, access.bytes),
            sites.add(access.site, *access.instruction)});
    }
    bool isStub = any_of(instructions(function), [](Instruction &instruction) {
      auto *step = dyn_cast<CallInst>(&instruction);
      StringRef name = step ? step->getCalledOperand()->getName() : "";
      return name.ends_with("PopCallConfiguration") ||
             name.ends_with("SetupArgument");
    });
    for (Instruction &instruction : instructions(function))
      if (auto *step = dyn_cast<CallInst>(&instruction);
          step && !isStub && callsRuntime(*step)) {
        b.SetInsertPoint(step);
        call("klsimCallingFrom", sites.add({}, *step));
      }
  }
  sites.define();
}
