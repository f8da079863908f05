#include "DeviceNames.h"

#include "KernelLaunch/Dialect/IR/CNames.h"
#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "KernelLaunch/Target/RuntimeAPI.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace mlir::kl;

bool mlir::kl::isExternalFunction(Operation *symbol) {
  auto function = dyn_cast<FunctionOpInterface>(symbol);
  return function && function.isExternal();
}

namespace {
class NamePool {
public:
  NamePool() { taken.insert_range(driverFunctions); }

  /// Takes `name` if it is free.
  bool claim(StringRef name) { return taken.insert(name).second; }

  std::string claimSimilar(StringRef name) {
    std::string stem = toIdentifier(name);
    std::string candidate = stem;
    while (!claim(candidate))
      candidate = stem + "_" + std::to_string(++lastSuffix[stem]);
    return candidate;
  }

private:
  // Words that ptxas reads as its own.
  llvm::StringSet<> taken = {"WARP_SZ", "function_name", "inlined_at"};
  llvm::StringMap<unsigned> lastSuffix;
};
} // namespace

void mlir::kl::renameUses(Operation *module,
                          const DenseMap<StringAttr, StringAttr> &newNames) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](SymbolRefAttr reference) {
    if (StringAttr name = newNames.lookup(reference.getRootReference()))
      reference = SymbolRefAttr::get(name, reference.getNestedReferences());
    return std::pair<Attribute, WalkResult>(reference, WalkResult::skip());
  });
  module->walk([&](Operation *op) {
    if (mayReferToSymbols(op))
      replacer.replaceElementsIn(op);
  });
}

void mlir::kl::legalizeDeviceNames(ArrayRef<gpu::GPUModuleOp> modules,
                                   StringRef suffix) {
  struct Wish {
    Operation *symbol;
    std::string name;
  };
  // Other objects know exports by name, and profilers show kernels' names.
  SmallVector<Wish> exports;
  SmallVector<Wish> kernels;
  SmallVector<Wish> others;
  NamePool pool;
  for (gpu::GPUModuleOp module : modules)
    for (Operation &symbol : *module.getBody()) {
      StringRef name = SymbolTable::getSymbolName(&symbol);
      bool isPrivate = SymbolTable::getSymbolVisibility(&symbol) !=
                       SymbolTable::Visibility::Public;
      if (isExternalFunction(&symbol))
        pool.claim(name);
      else if (StringAttr exported = getExportName(&symbol))
        exports.push_back({&symbol, exported.str()});
      else if (Kernel::from(&symbol) ||
               (isPrivate && symbol.hasAttr(attr::visible)))
        kernels.push_back({&symbol, (name + suffix).str()});
      else
        others.push_back({&symbol, name.str()});
    }

  auto wishes = llvm::concat<Wish>(exports, kernels, others);
  SmallVector<Wish *> unsuitable;
  for (Wish &wish : wishes)
    if (toIdentifier(wish.name) != wish.name || !pool.claim(wish.name))
      unsuitable.push_back(&wish);
  for (Wish *wish : unsuitable)
    wish->name = pool.claimSimilar(wish->name);

  llvm::MapVector<Operation *, DenseMap<StringAttr, StringAttr>> renames;
  for (auto &[symbol, name] : wishes) {
    StringAttr oldName = SymbolTable::getSymbolName(symbol);
    if (oldName == name)
      continue;
    if (Kernel::from(symbol) && !symbol->hasAttr(attr::sourceName))
      symbol->setAttr(attr::sourceName, oldName);
    if (StringAttr exported = getExportName(symbol))
      symbol->setAttr(attr::exported, exported);
    SymbolTable::setSymbolName(symbol, name);
    renames[symbol->getParentOp()][oldName] =
        SymbolTable::getSymbolName(symbol);
  }
  for (auto &[module, newNames] : renames)
    renameUses(module, newNames);
}
