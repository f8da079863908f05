// Has host code report its accesses to memory, and where it calls the runtime.

#include "Accesses.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace klsim;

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
