// Tells the scheduler what it cannot see: where threads poll, and in what order
// a wave runs the two sides of a branch.

#include "Steps.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace mlir::kl;
using namespace klsim;

static bool mayPoll(const Instruction &instruction) {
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
  for (Instruction *poll : polls) {
    IRBuilder<> b(poll->getNextNode());
    // An exchange that succeeds waits for no one, and a yield there would make
    // the other threads' next attempts fail.
    if (isa<AtomicCmpXchgInst>(poll))
      b.SetInsertPoint(SplitBlockAndInsertIfElse(b.CreateExtractValue(poll, 1),
                                                 b.GetInsertPoint(), false));
    body.callEmulation(b, *findEmulation("yield"));
  }
}

namespace {
/// Numbers sites so that every edge leads upwards, except a loop's back edge,
/// which gets a site above the whole loop. Lanes that go round again wait there
/// for those still in the body.
class SiteOrder {
public:
  explicit SiteOrder(Body &body)
      : loops(DominatorTree(*body.function)), sites(from_range, body.sites) {
    append_range(blocks, ReversePostOrderTraversal(body.function));
    visit(nullptr);
  }

  struct BackEdge {
    BasicBlock *latch;
    BasicBlock *header;
    uint32_t site;
  };

  SmallVector<std::pair<Instruction *, uint32_t>> numbers;
  SmallVector<BackEdge> backEdges;

private:
  void visit(Loop *loop) {
    uint32_t first = next;
    for (BasicBlock *block : blocks) {
      Loop *owner = loops.getLoopFor(block);
      if (owner == loop) {
        for (Instruction &instruction : *block)
          if (sites.contains(&instruction))
            numbers.emplace_back(&instruction, next++);
      } else if (owner && owner->getHeader() == block &&
                 owner->getParentLoop() == loop) {
        visit(owner);
      }
    }
    if (!loop || next == first)
      return;
    SmallVector<BasicBlock *> latches;
    loop->getLoopLatches(latches);
    for (BasicBlock *latch : latches)
      backEdges.push_back({latch, loop->getHeader(), next});
    ++next;
  }

  LoopInfo loops;
  SmallPtrSet<Instruction *, 16> sites;
  SmallVector<BasicBlock *> blocks;
  uint32_t next = 0;
};
} // namespace

void klsim::orderSites(Body &body) {
  if (body.sites.empty())
    return;
  SiteOrder order(body);
  auto setSite = [&](IRBuilder<> &b, uint32_t site) {
    b.CreateStore(b.getInt32(site), body.getMember(b, getOffset(Site)));
  };
  for (auto [call, site] : order.numbers) {
    IRBuilder<> b(call);
    setSite(b, site);
  }
  for (auto [latch, header, site] : order.backEdges) {
    IRBuilder<> b(SplitEdge(latch, header)->getTerminator());
    setSite(b, site);
    body.callEmulation(b, *findEmulation("converge"));
  }
}
