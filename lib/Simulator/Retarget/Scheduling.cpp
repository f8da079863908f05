// Lets a thread that waits for memory to change give way to the others.

#include "Steps.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace mlir::kl;
using namespace klsim;

bool klsim::mayPoll(const Instruction &instruction) {
  return (instruction.isAtomic() || instruction.isVolatile()) &&
         !instruction.use_empty();
}

void klsim::addYields(Body &body) {
  SmallVector<Instruction *> polls;
  for (auto cycle = scc_begin(body.function); !cycle.isAtEnd(); ++cycle)
    if (cycle.hasCycle())
      for (BasicBlock *block : *cycle)
        for (Instruction &instruction : make_filter_range(*block, mayPoll))
          polls.push_back(&instruction);
  body.polls = !polls.empty();
  for (Instruction *poll : polls) {
    IRBuilder<> b(poll->getNextNode());
    // An exchange that succeeds waits for no one, and a yield there would make
    // the other threads' next attempts fail.
    if (isa<AtomicCmpXchgInst>(poll))
      b.SetInsertPoint(SplitBlockAndInsertIfElse(b.CreateExtractValue(poll, 1),
                                                 b.GetInsertPoint(), false));
    b.SetCurrentDebugLocation(poll->getDebugLoc());
    body.callEmulation(b, *findEmulation("yield"));
  }
}
