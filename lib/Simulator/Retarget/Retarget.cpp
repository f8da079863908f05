#include "Steps.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Scalar/ScalarizeMaskedMemIntrin.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Mem2Reg.h"

using namespace llvm;
using namespace mlir::kl;
using namespace klsim;

/// Inlines all but recursive and indirect calls, so that nearly every operation
/// has one kernel, and one place in its order.
static void inlineCalls(Module &module) {
  SmallVector<Function *> calleesFirst;
  SmallPtrSet<Function *, 4> recursive;
  CallGraph graph(module);
  for (auto cycle = scc_begin(&graph); !cycle.isAtEnd(); ++cycle)
    for (CallGraphNode *node : *cycle)
      if (Function *function = node->getFunction()) {
        calleesFirst.push_back(function);
        if (cycle.hasCycle())
          recursive.insert(function);
      }
  for (Function *function : calleesFirst) {
    SmallVector<CallInst *> calls;
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction))
        if (Function *callee = call->getCalledFunction();
            callee && !callee->isDeclaration() && !recursive.contains(callee))
          calls.push_back(call);
    InlineFunctionInfo info;
    for (CallInst *call : calls)
      InlineFunction(*call, info);
  }
}

static void eraseUnusedFunctions(Module &module) {
  for (bool erased = true; erased;) {
    erased = false;
    for (Function &function : make_early_inc_range(module))
      if (function.use_empty() && !function.hasKernelCallingConv()) {
        function.eraseFromParent();
        erased = true;
      }
  }
}

/// Moves a kernel's body into a function that also takes the thread's state.
static Function *addStateParameter(Function &kernel) {
  SmallVector<Type *> types(kernel.getFunctionType()->params());
  types.push_back(PointerType::getUnqual(kernel.getContext()));
  Function *body =
      Function::Create(FunctionType::get(kernel.getReturnType(), types, false),
                       GlobalValue::InternalLinkage, "", kernel.getParent());
  body->takeName(&kernel);
  body->setAttributes(kernel.getAttributes());
  body->copyMetadata(&kernel, 0);
  kernel.clearMetadata();
  body->splice(body->end(), &kernel);
  for (auto [old, parameter] : zip(kernel.args(), body->args()))
    old.replaceAllUsesWith(&parameter);
  kernel.replaceAllUsesWith(body);
  kernel.eraseFromParent();
  return body;
}

/// Returns the bytes that the function's variables take.
static uint64_t moveVariablesToCPUStack(Function &function) {
  uint64_t bytes = 0;
  for (Instruction &instruction :
       make_early_inc_range(instructions(function))) {
    auto *variable = dyn_cast<AllocaInst>(&instruction);
    if (!variable)
      continue;
    if (std::optional<TypeSize> size =
            variable->getAllocationSize(function.getDataLayout()))
      bytes += size->getFixedValue();
    if (variable->getAddressSpace() == 0)
      continue;
    IRBuilder<> b(variable);
    AllocaInst *plain = b.CreateAlloca(variable->getAllocatedType(), 0,
                                       variable->getArraySize());
    plain->setAlignment(variable->getAlign());
    // Lifetime markers accept nothing but the allocation itself.
    for (User *user : make_early_inc_range(variable->users()))
      if (cast<Instruction>(user)->isLifetimeStartOrEnd())
        cast<Instruction>(user)->eraseFromParent();
    variable->replaceAllUsesWith(
        b.CreateAddrSpaceCast(plain, variable->getType()));
    variable->eraseFromParent();
  }
  return bytes;
}

/// Turns scalar variables into values, and masked accesses into plain ones, so
/// that what is left in memory can be checked. Nothing else is optimised.
static void simplify(Module &module) {
  PassBuilder builder;
  FunctionAnalysisManager analyses;
  builder.registerFunctionAnalyses(analyses);
  FunctionPassManager passes;
  passes.addPass(PromotePass());
  passes.addPass(ScalarizeMaskedMemIntrinPass());
  for (Function &function : module)
    if (!function.isDeclaration())
      passes.run(function, analyses);
}

/// What was not inlined counts against every kernel.
static void chargeHelpers(MutableArrayRef<Body> bodies) {
  for (const Body &helper : bodies)
    for (Body &kernel : bodies) {
      if (helper.isKernel)
        break;
      kernel.needsFibers |= helper.needsFibers;
      kernel.polls |= helper.polls;
      kernel.localBytes = std::max(kernel.localBytes, helper.localBytes);
      kernel.accessGranule =
          std::min(kernel.accessGranule, helper.accessGranule);
    }
}

std::optional<Refusal> klsim::retarget(Module &module, const Chip &chip,
                                       const TargetMachine &cpu,
                                       StringRef imageSymbol, bool hasChecks) {
  module.setTargetTriple(cpu.getTargetTriple());
  module.setDataLayout(cpu.createDataLayout());
  inlineCalls(module);
  eraseUnusedFunctions(module);
  for (Function &function : module) {
    expandAsyncCopies(function);
    expandBufferAccesses(function, chip);
  }
  if (hasChecks)
    simplify(module);
  SmallVector<GlobalVariable *> variables;
  for (GlobalVariable &variable : module.globals())
    if (!variable.isDeclaration() && !variable.hasAppendingLinkage() &&
        variable.getAddressSpace() != sharedAddressSpace)
      variables.push_back(&variable);

  SmallVector<Body, 0> bodies;
  for (Function &function : module)
    if (!function.isDeclaration())
      bodies.push_back(
          {.function = &function, .isKernel = function.hasKernelCallingConv()});
  for (Body &body : bodies) {
    if (body.isKernel) {
      body.function = addStateParameter(*body.function);
      body.state = std::prev(body.function->arg_end());
    }
    if (hasChecks)
      addDeviceChecks(body);
  }
  placeSharedVariables(module, bodies);

  SiteTable sites(module);
  for (Body &body : bodies) {
    if (std::optional<Refusal> refusal = replaceDeviceCalls(body))
      return refusal;
    addYields(body);
    recordSites(body, sites);
    body.localBytes = moveVariablesToCPUStack(*body.function);
    for (StringRef name : {"target-cpu", "target-features"})
      body.function->removeFnAttr(name);
    for (auto kind :
         {Attribute::Memory, Attribute::NoSync, Attribute::OptimizeNone})
      body.function->removeFnAttr(kind);
  }
  sites.define();
  chargeHelpers(bodies);

  SmallVector<Constant *> kernels;
  for (Body &body : bodies)
    if (body.isKernel)
      kernels.push_back(describeKernel(body, chip));
  defineImage(module, imageSymbol, chip, hasChecks, kernels, variables);
  return std::nullopt;
}
