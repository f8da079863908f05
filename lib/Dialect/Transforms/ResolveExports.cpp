#include "DeviceNames.h"
#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "KernelLaunch/Dialect/Transforms/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Demangle/Demangle.h"

namespace mlir::kl {
#define GEN_PASS_DEF_KLRESOLVEEXPORTSPASS
#include "KernelLaunch/Dialect/Transforms/Passes.h.inc"
} // namespace mlir::kl

using namespace mlir;
using namespace mlir::kl;

/// The unqualified name of a mangled function. Empty for any other name.
static std::string getBaseName(const std::string &mangled) {
  llvm::ItaniumPartialDemangler demangler;
  if (!StringRef(mangled).starts_with("_Z") ||
      demangler.partialDemangle(mangled.c_str()))
    return {};
  std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionBaseName(nullptr, nullptr), std::free);
  return name ? name.get() : "";
}

std::string mlir::kl::getClangStubName(StringRef name) {
  auto encode = [](const std::string &word) {
    return std::to_string(word.size()) + word;
  };
  std::string base = getBaseName(name.str());
  std::string stub = "__device_stub__" + base;
  // The word may also be a namespace's name or a type's, so try each place.
  for (size_t place = name.find(encode(base));
       !base.empty() && place != StringRef::npos;
       place = name.find(encode(base), place + 1)) {
    std::string candidate =
        name.str().replace(place, encode(base).size(), encode(stub));
    if (getBaseName(candidate) == stub)
      return candidate;
  }
  return ("__device_stub__" + name).str();
}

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

/// A stub named `memset` or `exp` would take the C library's place in the whole
/// program.
static bool belongsToC(StringRef name) {
  static const llvm::TargetLibraryInfoImpl library(
      llvm::Triple("x86_64-linux-gnu"));
  // Those that LLVM's table lacks and that runtimes call.
  static constexpr StringLiteral system =
      "accept bind clock close connect dlclose dlerror dlmopen dlopen dlsym "
      "dlvsym dup fchmod fcntl ftruncate getcwd getegid geteuid gethostname "
      "getpid getuid index ioctl kill link listen lseek madvise mkfifo mmap "
      "mprotect munmap nanosleep nftw pause pipe poll raise rand random "
      "readdir recv recvmsg select send sendmsg setenv setsockopt shmat shmctl "
      "shmdt shmget shutdown signal sleep socket socketpair sync syscall "
      "sysconf sysinfo time usleep wait";
  llvm::LibFunc function = llvm::NotLibFunc;
  return !canDeclareInC(name) ||
         llvm::is_contained(llvm::split(system, ' '), name) ||
         library.getLibFunc(name, function);
}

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
