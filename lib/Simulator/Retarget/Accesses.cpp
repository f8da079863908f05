#include "Accesses.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace klsim;

static uint32_t getOrderingFlags(Instruction &instruction,
                                 AtomicOrdering ordering) {
  if (!instruction.isAtomic() && !instruction.isVolatile())
    return 0;
  // An update whose result goes unused tells its thread nothing.
  return Site::Atomic | (isReleaseOrStronger(ordering) ? Site::Releases : 0) |
         (isAcquireOrStronger(ordering) && mayPoll(instruction) ? Site::Acquires
                                                                : 0);
}

SmallVector<Access> klsim::findAccesses(Function &function) {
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
