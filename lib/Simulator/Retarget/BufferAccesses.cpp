// AMD's raw buffer loads and stores. Each 32-bit word beyond the buffer's size
// reads as zero and is not written, unless RDNA is told not to test.

#include "Steps.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace llvm;
using namespace klsim;
using mlir::kl::Chip;

/// The call that made `resource`, if that is in plain sight and has no stride.
static IntrinsicInst *findDescription(Value *resource) {
  auto *made = dyn_cast<IntrinsicInst>(resource);
  if (!made || made->getIntrinsicID() != Intrinsic::amdgcn_make_buffer_rsrc)
    return nullptr;
  auto *stride = dyn_cast<ConstantInt>(made->getArgOperand(1));
  return stride && stride->isZero() ? made : nullptr;
}

/// Bits 28 and 29 of the flags choose RDNA's test. With 2, only an empty buffer
/// fails it.
static Value *getLimit(IRBuilder<> &b, IntrinsicInst &buffer,
                       const Chip &chip) {
  Value *bytes = b.CreateZExt(buffer.getArgOperand(2), b.getInt64Ty());
  if (chip.version < 10000 || chip.version >= 12500)
    return bytes;
  Value *test = b.CreateAnd(b.CreateLShr(buffer.getArgOperand(3), 28), 3);
  return b.CreateSelect(b.CreateAnd(b.CreateICmpEQ(test, b.getInt32(2)),
                                    b.CreateIsNotNull(bytes)),
                        b.getInt64(-1), bytes);
}

static void expand(IntrinsicInst &call, const Chip &chip) {
  bool isStore = call.getType()->isVoidTy();
  IntrinsicInst *buffer = findDescription(call.getArgOperand(isStore));
  Type *type = isStore ? call.getArgOperand(0)->getType() : call.getType();
  uint64_t bits = type->getPrimitiveSizeInBits();
  if (!buffer || bits == 0)
    return;
  IRBuilder<> b(&call);
  auto widen = [&](Value *value) {
    return b.CreateZExt(value, b.getInt64Ty());
  };
  uint64_t wordBytes = MinAlign(bits / 8, 4);
  auto *words =
      FixedVectorType::get(b.getIntNTy(8 * wordBytes), bits / 8 / wordBytes);
  Value *offset = b.CreateAdd(widen(call.getArgOperand(isStore + 1)),
                              widen(call.getArgOperand(isStore + 2)));
  Value *limit = getLimit(b, *buffer, chip);
  Value *mask = PoisonValue::get(words->getWithNewType(b.getInt1Ty()));
  for (unsigned word = 0; word < words->getNumElements(); ++word) {
    Value *end = b.CreateAdd(offset, b.getInt64((word + 1) * wordBytes));
    mask = b.CreateInsertElement(mask, b.CreateICmpULE(end, limit), word);
  }
  Value *address = b.CreatePtrAdd(buffer->getArgOperand(0), offset);
  if (isStore)
    b.CreateMaskedStore(b.CreateBitCast(call.getArgOperand(0), words), address,
                        Align(1), mask);
  else
    call.replaceAllUsesWith(
        b.CreateBitCast(b.CreateMaskedLoad(words, address, Align(1), mask,
                                           Constant::getNullValue(words)),
                        type));
  call.eraseFromParent();
  if (buffer->use_empty())
    buffer->eraseFromParent();
}

void klsim::expandBufferAccesses(Function &function, const Chip &chip) {
  SmallVector<IntrinsicInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction);
        call && is_contained({Intrinsic::amdgcn_raw_ptr_buffer_load,
                              Intrinsic::amdgcn_raw_ptr_buffer_store},
                             call->getIntrinsicID()))
      calls.push_back(call);
  for (IntrinsicInst *call : calls)
    expand(*call, chip);
}
