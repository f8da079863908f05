#include "DeviceNames.h"
#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "KernelLaunch/Dialect/Transforms/Passes.h"

namespace mlir::kl {
#define GEN_PASS_DEF_KLFLATTENMODULESPASS
#include "KernelLaunch/Dialect/Transforms/Passes.h.inc"
} // namespace mlir::kl

using namespace mlir;
using namespace mlir::kl;

static bool canRename(Operation *symbol) {
  return isa<gpu::GPUModuleOp>(symbol) ||
         (SymbolTable::getSymbolVisibility(symbol) !=
              SymbolTable::Visibility::Public &&
          !isExternalFunction(symbol));
}

/// Whether a declaration of one module can stand for the function of another.
static bool declaresSame(Operation *declaration, Operation *other) {
  return isExternalFunction(declaration) && !canRename(other) &&
         declaration->getName() == other->getName() &&
         cast<FunctionOpInterface>(declaration).getFunctionType() ==
             cast<FunctionOpInterface>(other).getFunctionType();
}

static void rename(Operation *symbol, SymbolTable &owner, SymbolTable &other) {
  StringAttr oldName = SymbolTable::getSymbolName(symbol);
  unsigned counter = 0;
  SmallString<32> newName = SymbolTable::generateSymbolName<32>(
      oldName,
      [&](StringRef name) { return owner.lookup(name) || other.lookup(name); },
      counter);
  owner.remove(symbol);
  SymbolTable::setSymbolName(symbol, newName);
  owner.insert(symbol);
  // References into a gpu.module are mended at the end.
  if (isa<gpu::GPUModuleOp>(symbol))
    return;
  for (Operation &op : owner.getOp()->getRegion(0).front())
    if (!op.hasTrait<OpTrait::SymbolTable>())
      renameUses(&op, {{oldName, SymbolTable::getSymbolName(symbol)}});
}

/// Moves the contents of `nested`, which has no modules in it, to its parent.
static LogicalResult dissolve(ModuleOp nested) {
  auto parent = dyn_cast<ModuleOp>(nested->getParentOp());
  if (!parent)
    return emitError(nested.getLoc(),
                     "a module can be nested only in a module");
  SymbolTable outer(parent);
  SymbolTable inner(nested);
  for (Operation &op : llvm::make_early_inc_range(nested.getOps())) {
    auto name = op.getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
    Operation *rival = name ? outer.lookup(name) : nullptr;
    if (!rival)
      continue;
    if (canRename(&op))
      rename(&op, inner, outer);
    else if (canRename(rival))
      rename(rival, outer, inner);
    else if (declaresSame(&op, rival))
      inner.erase(&op);
    else if (declaresSame(rival, &op))
      outer.erase(rival);
    else
      return (op.emitError() << "two modules have a public symbol named "
                             << name << ", and one object can hold only one")
                 .attachNote(rival->getLoc())
             << "the other is here";
  }
  parent.getBody()->getOperations().splice(nested->getIterator(),
                                           nested.getBody()->getOperations());
  nested.erase();
  return success();
}

LogicalResult mlir::kl::flattenModules(ModuleOp module) {
  if (module.getOps<ModuleOp>().empty())
    return success();
  SmallVector<DeviceReference> references = findDeviceReferences(module);
  SmallVector<ModuleOp> innermostFirst;
  module.walk([&](ModuleOp nested) { innermostFirst.push_back(nested); });
  innermostFirst.pop_back();
  for (ModuleOp nested : innermostFirst)
    nested.removeSymNameAttr();
  for (ModuleOp nested : innermostFirst)
    if (failed(dissolve(nested)))
      return failure();
  for (const DeviceReference &reference : references)
    reference.update();
  module->setAttr(gpu::GPUDialect::getContainerModuleAttrName(),
                  UnitAttr::get(module.getContext()));
  return success();
}

namespace {
struct FlattenModules : kl::impl::KLFlattenModulesPassBase<FlattenModules> {
  void runOnOperation() override {
    if (failed(flattenModules(getOperation())))
      signalPassFailure();
  }
};
} // namespace
