#include "KernelLaunch/Compiler/Blame.h"

#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace mlir;
using namespace mlir::kl;

Location mlir::kl::locateByName(Operation *module, StringRef message) {
  // A bare word could be the message's own.
  for (auto function : module->getRegion(0).getOps<FunctionOpInterface>()) {
    std::string name = function.getName().str();
    for (const std::string &form : {"'" + name + "'", "'@" + name + "'",
                                    "function " + name + " ", "(" + name + ")"})
      if (!function.isExternal() && message.contains(form))
        return function.getLoc();
  }
  return module->getLoc();
}

Location mlir::kl::locateFirstUse(Operation *module, StringRef name) {
  std::optional<Location> found;
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    forEachSymbolRef(op, [&](SymbolRefAttr symbol) {
      if (!found && symbol.getRootReference() == name)
        found = op->getLoc();
    });
  });
  return found.value_or(module->getLoc());
}

std::string mlir::kl::describeRunningPass() {
  std::string description;
  llvm::raw_string_ostream text(description);
  if (const void *entry = llvm::SavePrettyStackState())
    static_cast<const llvm::PrettyStackTraceEntry *>(entry)->print(text);
  return description;
}
