#include "DeviceNames.h"
#include "KernelLaunch/Dialect/IR/CNames.h"
#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "KernelLaunch/Dialect/Transforms/Passes.h"
#include "llvm/ADT/StringExtras.h"

namespace mlir::kl {
#define GEN_PASS_DEF_KLRESOLVEEXPORTSPASS
#include "KernelLaunch/Dialect/Transforms/Passes.h.inc"
} // namespace mlir::kl

using namespace mlir;
using namespace mlir::kl;

namespace {
/// The names in the object's symbol table.
class HostNames {
public:
  explicit HostNames(ModuleOp module) {
    for (auto symbol : module.getOps<SymbolOpInterface>())
      if (!isa<gpu::GPUModuleOp>(*symbol))
        owners[symbol.getName()] = symbol;
  }

  /// Takes all the names that `symbol` needs, or returns who has one of them.
  Operation *claim(Operation *symbol, StringRef name) {
    SmallVector<std::string, 2> names = {name.str()};
    if (Kernel::from(symbol))
      names.push_back(getClangStubName(name));
    for (const std::string &needed : names)
      if (Operation *owner = owners.lookup(needed))
        return owner;
    for (const std::string &needed : names)
      owners[needed] = symbol;
    return nullptr;
  }

private:
  llvm::StringMap<Operation *> owners;
};
} // namespace

static bool isExternalKernel(Operation *symbol) {
  Kernel kernel = Kernel::from(symbol);
  return kernel && kernel.isExternal();
}

static LogicalResult claimExplicitName(Operation *symbol, HostNames &names) {
  StringAttr name = isExternalKernel(symbol)
                        ? SymbolTable::getSymbolName(symbol)
                        : getExportName(symbol);
  Operation *owner = name ? names.claim(symbol, name) : nullptr;
  if (!owner || (isExternalKernel(owner) && isExternalKernel(symbol)))
    return success();
  InFlightDiagnostic error = symbol->emitError()
                             << "the name " << name
                             << " is already taken in this object";
  error.attachNote(owner->getLoc()) << "by this";
  return error;
}

LogicalResult mlir::kl::resolveExports(ModuleOp module) {
  Builder b(module.getContext());
  DenseSet<Operation *> referenced;
  for (const DeviceReference &reference : findDeviceReferences(module))
    referenced.insert(reference.symbol);

  // An object's names end at a NUL, and LLVM drops a leading \01.
  for (auto symbol : module.getOps<SymbolOpInterface>())
    if (StringRef name = symbol.getName();
        symbol.isPublic() && !isa<gpu::GPUModuleOp>(*symbol) &&
        (name.empty() || name.contains('\0') || name.front() == '\1'))
      return symbol.emitError(
          "an object cannot hold this name; make it private");

  HostNames names(module);
  SmallVector<Kernel> unreferenced;
  for (auto kernels : module.getOps<gpu::GPUModuleOp>())
    for (Operation &symbol : *kernels.getBody()) {
      if (failed(claimExplicitName(&symbol, names)))
        return failure();
      StringAttr name = getExportName(&symbol);
      if (name)
        symbol.setAttr(attr::exported, name);
      Kernel kernel = Kernel::from(&symbol);
      if (!kernel && (name || referenced.contains(&symbol)))
        symbol.setAttr(attr::visible, b.getUnitAttr());
      if (kernel && !name && !kernel.isExternal() &&
          !referenced.contains(&symbol))
        unreferenced.push_back(kernel);
    }
  for (Kernel kernel : unreferenced) {
    std::string name = toIdentifier(kernel.getSourceName());
    if (!belongsToC(name) && !names.claim(kernel.getFunction(), name))
      kernel->setAttr(attr::exported, b.getStringAttr(name));
  }
  return success();
}

namespace {
struct ResolveExports : kl::impl::KLResolveExportsPassBase<ResolveExports> {
  void runOnOperation() override {
    if (failed(resolveExports(getOperation())))
      signalPassFailure();
  }
};
} // namespace
