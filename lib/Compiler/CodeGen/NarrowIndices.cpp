#include "TuneDeviceCode.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace {
class Narrower {
public:
  explicit Narrower(ScalarEvolution &evolution) : evolution(evolution) {}

  bool run(Function &function) {
    // Every range is read before anything changes.
    SmallVector<std::pair<Instruction *, bool>> chosen;
    for (BasicBlock *block : ReversePostOrderTraversal(&function))
      for (Instruction &wide : *block)
        if (canNarrow(wide))
          chosen.emplace_back(&wide, operandsFit(wide));
    for (auto [wide, isExact] : chosen)
      twins[wide] = buildTwin(*wide, isExact);
    for (Instruction *wide : make_first_range(chosen))
      if (auto *phi = dyn_cast<PHINode>(wide))
        connect(*phi);
    SmallVector<WeakTrackingVH> leftovers;
    for (Instruction *wide : make_first_range(chosen)) {
      leftovers.append({wide, twins[wide]});
      // A sum on its way to an address stays wide, where its constant is free.
      if (!isa<PHINode, ICmpInst>(wide) && !wide->isIntDivRem())
        continue;
      IRBuilder<> b(wide->getParent(), *wide->getInsertionPointAfterDef());
      Value *widened =
          b.CreateZExt(twins[wide], wide->getType(), "", /*IsNonNeg=*/true);
      wide->replaceAllUsesWith(widened);
      leftovers.emplace_back(widened);
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(leftovers);
    return !chosen.empty();
  }

private:
  /// Below 2^31, signed and unsigned ops agree.
  bool fits(Value *value) {
    return value->getType()->isIntegerTy(64) &&
           evolution.getUnsignedRangeMax(evolution.getSCEV(value)).isIntN(31);
  }

  bool operandsFit(Instruction &wide) {
    return all_of(wide.operands(),
                  [&](Value *operand) { return fits(operand); });
  }

  bool canNarrow(Instruction &wide) {
    switch (wide.getOpcode()) {
    // The low bits of these depend only on their operands' low bits.
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::Mul:
    case Instruction::And:
    case Instruction::Or:
    case Instruction::Xor:
    case Instruction::Select:
    case Instruction::PHI:
      return fits(&wide);
    case Instruction::Shl:
    case Instruction::LShr: {
      auto *distance = dyn_cast<ConstantInt>(wide.getOperand(1));
      return distance && distance->getValue().ult(32) && fits(&wide) &&
             operandsFit(wide);
    }
    case Instruction::UDiv:
    case Instruction::URem:
    case Instruction::ICmp:
      return operandsFit(wide);
    default:
      return false;
    }
  }

  Value *narrow(IRBuilder<> &b, Value *value) {
    if (!value->getType()->isIntegerTy(64))
      return value;
    if (Value *twin = twins.lookup(value))
      return twin;
    if (isa<ZExtInst, SExtInst>(value))
      if (Value *source = cast<CastInst>(value)->getOperand(0);
          source->getType()->isIntegerTy(32))
        return source;
    return b.CreateTrunc(value, b.getInt32Ty());
  }

  Value *buildTwin(Instruction &wide, bool isExact) {
    IRBuilder<> b(&wide);
    if (isa<PHINode>(wide))
      return b.CreatePHI(b.getInt32Ty(), wide.getNumOperands());
    Instruction *twin = wide.clone();
    for (Use &operand : twin->operands())
      operand = narrow(b, operand);
    if (!isa<ICmpInst>(twin))
      twin->mutateType(b.getInt32Ty());
    if (!isExact)
      twin->dropPoisonGeneratingFlags();
    return b.Insert(twin);
  }

  void connect(PHINode &wide) {
    auto *twin = cast<PHINode>(twins[&wide]);
    for (auto [value, block] :
         zip_equal(wide.incoming_values(), wide.blocks())) {
      IRBuilder<> b(block->getTerminator());
      // Two edges from one block must bring one value.
      int earlier = twin->getBasicBlockIndex(block);
      twin->addIncoming(earlier < 0 ? narrow(b, value)
                                    : twin->getIncomingValue(earlier),
                        block);
    }
  }

  ScalarEvolution &evolution;
  DenseMap<Value *, Value *> twins;
};
} // namespace

PreservedAnalyses
mlir::kl::NarrowIndicesPass::run(Function &function,
                                 FunctionAnalysisManager &analyses) {
  if (!Narrower(analyses.getResult<ScalarEvolutionAnalysis>(function))
           .run(function))
    return PreservedAnalyses::all();
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}
