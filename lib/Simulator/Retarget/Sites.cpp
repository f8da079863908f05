// Tells the runtime where a thread is: in the source, and in the order that a
// wave runs the two sides of a branch.

#include "Steps.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace klsim;

Constant *SiteTable::add(Site site, const Instruction &place) {
  LLVMContext &context = module.getContext();
  Constant *file = ConstantPointerNull::get(PointerType::getUnqual(context));
  if (const DILocation *position = place.getDebugLoc()) {
    Constant *&known = files[position->getFilename()];
    file = known =
        known ? known : createString(module, position->getFilename());
    site.line = position->getLine();
    site.column = position->getColumn();
  }
  auto words = std::bit_cast<std::array<uint32_t, sizeof(Site) / 4>>(site);
  entries.push_back(ConstantStruct::getAnon(
      {file, ConstantDataArray::get(context, ArrayRef(words).drop_front(
                                                 offsetof(Site, line) / 4))}));
  if (!table)
    table = new GlobalVariable(
        module, Type::getInt8Ty(context), /*isConstant=*/true,
        GlobalValue::ExternalLinkage, nullptr, "kl.sites");
  return ConstantExpr::getGetElementPtr(
      entries.back()->getType(), table,
      ConstantInt::get(Type::getInt64Ty(context), entries.size() - 1));
}

void SiteTable::define() {
  if (!table)
    return;
  table->replaceInitializer(ConstantArray::get(
      ArrayType::get(entries.front()->getType(), entries.size()), entries));
  table->setLinkage(GlobalValue::PrivateLinkage);
}

namespace {
/// Numbers calls so that every edge leads upwards, except a loop's back edge.
/// If lanes converge in the loop, that edge gets a call above the whole loop,
/// where those that go round again wait for those still in the body.
class SiteOrder {
public:
  explicit SiteOrder(Body &body)
      : body(body), loops(DominatorTree(*body.function)) {
    append_range(blocks, ReversePostOrderTraversal(body.function));
    visit(nullptr);
    for (auto [latch, header, site] : backEdges) {
      IRBuilder<> b(SplitEdge(latch, header)->getTerminator());
      ordered.push_back(body.callEmulation(b, *findEmulation("converge")));
      body.calls[ordered.back()].site = site;
    }
  }

  SmallVector<Instruction *> ordered;

private:
  void number(BasicBlock *block) {
    uint32_t follows = 0;
    for (BasicBlock *predecessor : predecessors(block))
      follows = std::max(follows, lastConverged.lookup(predecessor));
    for (Instruction &instruction : *block) {
      auto found = body.calls.find(&instruction);
      if (found == body.calls.end())
        continue;
      Site &site = found->second.site;
      site.order = site.loopEnd = ++last;
      site.follows = follows;
      if (found->second.converges)
        follows = lastConvergedOverall = last;
      ordered.push_back(&instruction);
    }
    lastConverged[block] = follows;
  }

  void visit(Loop *loop) {
    uint32_t before = last;
    size_t firstCall = ordered.size();
    for (BasicBlock *block : loop ? getBlocksInOrder(loop) : blocks) {
      Loop *owner = loops.getLoopFor(block);
      if (owner == loop)
        number(block);
      else if (owner && owner->getHeader() == block &&
               owner->getParentLoop() == loop)
        visit(owner);
    }
    if (!loop || lastConvergedOverall <= before)
      return;
    ++last;
    SmallVector<BasicBlock *> latches;
    loop->getLoopLatches(latches);
    for (BasicBlock *latch : latches)
      backEdges.push_back({latch, loop->getHeader(), {.order = last}});
    for (Instruction *call : drop_begin(ordered, firstCall))
      body.calls[call].site.loopEnd = last;
    // What comes after the loop follows all that was in it.
    for (BasicBlock *block : loop->blocks())
      lastConverged[block] = lastConvergedOverall;
  }

  SmallVector<BasicBlock *> getBlocksInOrder(Loop *loop) const {
    return filter_to_vector(
        blocks, [&](BasicBlock *block) { return loop->contains(block); });
  }

  struct BackEdge {
    BasicBlock *latch;
    BasicBlock *header;
    Site site;
  };

  Body &body;
  LoopInfo loops;
  SmallVector<BasicBlock *> blocks;
  SmallVector<BackEdge> backEdges;
  DenseMap<BasicBlock *, uint32_t> lastConverged;
  uint32_t lastConvergedOverall = 0;
  uint32_t last = 0;
};
} // namespace

void klsim::recordSites(Body &body, SiteTable &sites) {
  if (!body.needsFibers)
    return;
  SiteOrder order(body);
  for (Instruction *call : order.ordered) {
    // The call that finds the state cannot record anything in it.
    if (is_contained(call->users(), body.getState()))
      continue;
    IRBuilder<> b(call);
    b.CreateStore(sites.add(body.calls[call].site, *call),
                  body.getMember(b, offsetof(ThreadState, site)));
  }
}
