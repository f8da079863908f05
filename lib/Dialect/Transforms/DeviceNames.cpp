#include "DeviceNames.h"

#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace mlir::kl;

bool mlir::kl::isExternalFunction(Operation *symbol) {
  auto function = dyn_cast<FunctionOpInterface>(symbol);
  return function && function.isExternal();
}

/// PTX has the narrowest rules: a C identifier, and not a lone underscore.
static std::string toIdentifier(StringRef name) {
  std::string identifier = name.str();
  for (char &letter : identifier)
    if (!llvm::isAlnum(letter))
      letter = '_';
  if (identifier.empty() || identifier == "_" || llvm::isDigit(identifier[0]))
    identifier.insert(0, "k_");
  return identifier;
}

namespace {
class NamePool {
public:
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
  // Words that ptxas reads as its own wherever they stand.
  llvm::StringSet<> taken = {"WARP_SZ", "function_name", "inlined_at"};
  llvm::StringMap<unsigned> lastSuffix;
};
} // namespace

static void renameUses(gpu::GPUModuleOp module,
                       const DenseMap<StringAttr, StringAttr> &newNames) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](SymbolRefAttr reference) {
    if (StringAttr name = newNames.lookup(reference.getRootReference()))
      reference = SymbolRefAttr::get(name, reference.getNestedReferences());
    return std::pair<Attribute, WalkResult>(reference, WalkResult::skip());
  });
  module.walk([&](Operation *op) {
    if (mayReferToSymbols(op))
      replacer.replaceElementsIn(op);
  });
}

void mlir::kl::legalizeDeviceNames(ArrayRef<gpu::GPUModuleOp> modules) {
  NamePool pool;
  SmallVector<Operation *> kernels;
  SmallVector<Operation *> others;
  for (gpu::GPUModuleOp module : modules)
    for (Operation &symbol : *module.getBody()) {
      if (isExternalFunction(&symbol))
        pool.claim(SymbolTable::getSymbolName(&symbol));
      else
        (Kernel::from(&symbol) ? kernels : others).push_back(&symbol);
    }

  // Profilers show kernels' names, so kernels choose first.
  SmallVector<Operation *> unsuitable;
  for (Operation *symbol : llvm::concat<Operation *>(kernels, others)) {
    StringRef name = SymbolTable::getSymbolName(symbol);
    if (toIdentifier(name) != name || !pool.claim(name))
      unsuitable.push_back(symbol);
  }

  llvm::MapVector<Operation *, DenseMap<StringAttr, StringAttr>> renames;
  for (Operation *symbol : unsuitable) {
    StringAttr oldName = SymbolTable::getSymbolName(symbol);
    auto newName =
        StringAttr::get(symbol->getContext(), pool.claimSimilar(oldName));
    if (Kernel::from(symbol) && !symbol->hasAttr(attr::sourceName))
      symbol->setAttr(attr::sourceName, oldName);
    SymbolTable::setSymbolName(symbol, newName);
    renames[symbol->getParentOp()][oldName] = newName;
  }
  for (auto &[module, newNames] : renames)
    renameUses(cast<gpu::GPUModuleOp>(module), newNames);
}
