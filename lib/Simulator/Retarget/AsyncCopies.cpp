// NVIDIA's `cp.async` may write at any time from its issue to its wait. Here it
// spoils the target at the first and writes it at the last, so that both show.

#include "Steps.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace klsim;

static constexpr StringLiteral prefix = "llvm.nvvm.cp.async.";

/// Calls an emulation, by the name that `replaceDeviceCalls` will look up.
static Value *callQueue(IRBuilder<> &b, StringRef name, Type *result,
                        ArrayRef<Value *> arguments = {}) {
  auto types = map_to_vector(arguments, std::mem_fn(&Value::getType));
  return b.CreateCall(b.GetInsertBlock()->getModule()->getOrInsertFunction(
                          ("__kl_copies_" + name).str(),
                          FunctionType::get(result, types, false)),
                      arguments);
}

static void issue(IRBuilder<> &b, CallInst &call, unsigned bytes,
                  Value *staging) {
  Value *source = call.getArgOperand(1);
  // A third operand says how much to read. The rest is zeros.
  Value *read =
      call.arg_size() == 3 ? call.getArgOperand(2) : b.getInt32(bytes);
  b.CreateMemSet(staging, b.getInt8(0), bytes, MaybeAlign());
  Value *safe =
      b.CreateBinaryIntrinsic(Intrinsic::umin, read, b.getInt32(bytes));
  Instruction *reads = SplitBlockAndInsertIfThen(b.CreateIsNotNull(read),
                                                 call.getIterator(), false);
  IRBuilder<>(reads).CreateMemCpy(staging, MaybeAlign(), source, MaybeAlign(),
                                  safe);
  b.SetInsertPoint(&call);
  b.CreateMemSet(call.getArgOperand(0), b.getInt8(0xFF), bytes, MaybeAlign());
  callQueue(b, "add", b.getVoidTy(),
            {call.getArgOperand(0), source, staging, b.getInt32(bytes), read});
}

/// Writes all but the newest `groupsLeft` groups.
static void wait(IRBuilder<> &b, Instruction &before, Value *groupsLeft,
                 Value *staging) {
  BasicBlock *start = before.getParent();
  BasicBlock *done = SplitBlock(start, before.getIterator());
  Function *function = start->getParent();
  auto *test = BasicBlock::Create(b.getContext(), "", function, done);
  auto *write = BasicBlock::Create(b.getContext(), "", function, done);
  start->getTerminator()->setSuccessor(0, test);
  b.SetInsertPoint(test);
  Value *bytes = callQueue(b, "next_size", b.getInt32Ty(), groupsLeft);
  b.CreateCondBr(b.CreateIsNull(bytes), done, write);
  b.SetInsertPoint(write);
  Value *target = callQueue(b, "take", b.getPtrTy(), staging);
  b.CreateMemCpy(target, MaybeAlign(), staging, MaybeAlign(), bytes);
  b.CreateBr(test);
}

/// Whether `call` is one that this file knows, and has now been replaced.
static bool expand(CallInst &call, Value *staging) {
  IRBuilder<> b(&call);
  StringRef name =
      call.getCalledFunction()->getName().drop_front(prefix.size());
  unsigned bytes = 0;
  if (name == "commit.group" || name == "wait.all")
    callQueue(b, "commit", b.getVoidTy());
  if (name == "wait.group" || name == "wait.all")
    wait(b, call, call.arg_empty() ? b.getInt32(0) : call.getArgOperand(0),
         staging);
  else if ((name.consume_front("ca.shared.global.") ||
            name.consume_front("cg.shared.global.")) &&
           !name.consumeInteger(10, bytes))
    issue(b, call, bytes, staging);
  else
    return name == "commit.group";
  return true;
}

void klsim::expandAsyncCopies(Function &function) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction);
        call && call->getCalledFunction()->getName().starts_with(prefix))
      calls.push_back(call);
  if (calls.empty())
    return;
  IRBuilder<> b(&function.front(), function.front().begin());
  Value *staging = b.CreateAlloca(ArrayType::get(b.getInt8Ty(), 16));
  for (CallInst *call : calls)
    if (expand(*call, staging))
      call->eraseFromParent();
}
