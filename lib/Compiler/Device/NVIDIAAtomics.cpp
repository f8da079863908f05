#include "NVIDIAAtomics.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/AtomicExpandUtils.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

static Intrinsic::ID findIntrinsic(AtomicRMWInst::BinOp operation) {
  switch (operation) {
  case AtomicRMWInst::Add:
    return Intrinsic::nvvm_atomic_add_gen_i_sys;
  case AtomicRMWInst::And:
    return Intrinsic::nvvm_atomic_and_gen_i_sys;
  case AtomicRMWInst::FAdd:
    return Intrinsic::nvvm_atomic_add_gen_f_sys;
  case AtomicRMWInst::Max:
    return Intrinsic::nvvm_atomic_max_gen_i_sys;
  case AtomicRMWInst::Min:
    return Intrinsic::nvvm_atomic_min_gen_i_sys;
  case AtomicRMWInst::Or:
    return Intrinsic::nvvm_atomic_or_gen_i_sys;
  case AtomicRMWInst::Xchg:
    return Intrinsic::nvvm_atomic_exch_gen_i_sys;
  case AtomicRMWInst::Xor:
    return Intrinsic::nvvm_atomic_xor_gen_i_sys;
  default:
    return Intrinsic::not_intrinsic;
  }
}

/// A compare-and-swap keeps its scope.
static void buildExchange(IRBuilderBase &b, Value *address, Value *expected,
                          Value *desired, Align alignment,
                          AtomicOrdering ordering, SyncScope::ID scope,
                          Value *&succeeded, Value *&seen, Instruction *) {
  Type *type = desired->getType();
  Type *bits =
      type->isPointerTy() ? type : b.getIntNTy(type->getPrimitiveSizeInBits());
  Value *pair = b.CreateAtomicCmpXchg(
      address, b.CreateBitCast(expected, bits), b.CreateBitCast(desired, bits),
      alignment, ordering,
      AtomicCmpXchgInst::getStrongestFailureOrdering(ordering), scope);
  succeeded = b.CreateExtractValue(pair, 1);
  seen = b.CreateBitCast(b.CreateExtractValue(pair, 0), type);
}

static void keepSystemScope(AtomicRMWInst *update) {
  Type *type = update->getType();
  bool isWord = update->isFloatingPointOperation()
                    ? type->isFloatTy() || type->isDoubleTy()
                    : type->isIntegerTy(32) || type->isIntegerTy(64);
  Intrinsic::ID intrinsic = findIntrinsic(update->getOperation());
  if (!isWord || intrinsic == Intrinsic::not_intrinsic) {
    expandAtomicRMWToCmpXchg(update, buildExchange);
    return;
  }
  IRBuilder<> b(update);
  Value *address =
      b.CreateAddrSpaceCast(update->getPointerOperand(), b.getPtrTy());
  update->replaceAllUsesWith(
      b.CreateIntrinsic(type, intrinsic, {address, update->getValOperand()}));
  update->eraseFromParent();
}

static void orderWithFences(AtomicRMWInst *update) {
  using enum AtomicOrdering;
  AtomicOrdering ordering = update->getOrdering();
  SyncScope::ID scope = update->getSyncScopeID();
  update->setOrdering(Monotonic);
  // PTX has no such scope, and a thread sees its own accesses in order.
  if (scope == SyncScope::SingleThread)
    return;
  IRBuilder<> b(update);
  if (isReleaseOrStronger(ordering))
    b.CreateFence(ordering == SequentiallyConsistent ? ordering : Release,
                  scope);
  b.SetInsertPoint(update->getParent(), std::next(update->getIterator()));
  if (isAcquireOrStronger(ordering))
    b.CreateFence(Acquire, scope);
}

static bool isOnStack(Value *address) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(address, objects, nullptr, /*MaxLookup=*/0);
  return all_of(objects, IsaPred<AllocaInst>);
}

static void repair(AtomicRMWInst *update) {
  if (isOnStack(update->getPointerOperand())) {
    lowerAtomicRMWInst(update);
    return;
  }
  orderWithFences(update);
  if (update->getSyncScopeID() == SyncScope::System &&
      update->getPointerAddressSpace() <= NVPTXAS::ADDRESS_SPACE_GLOBAL)
    keepSystemScope(update);
}

void mlir::kl::repairAtomics(Module &module) {
  SmallVector<Instruction *> atomics;
  for (Function &function : module)
    for (Instruction &step : instructions(function))
      if (isa<AtomicRMWInst, AtomicCmpXchgInst>(step))
        atomics.push_back(&step);
  for (Instruction *atomic : atomics) {
    auto *exchange = dyn_cast<AtomicCmpXchgInst>(atomic);
    if (!exchange)
      repair(cast<AtomicRMWInst>(atomic));
    else if (isOnStack(exchange->getPointerOperand()))
      lowerAtomicCmpXchgInst(exchange);
  }
}
