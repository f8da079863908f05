#ifndef KERNELLAUNCH_COMPILER_CODEFLAGS_H
#define KERNELLAUNCH_COMPILER_CODEFLAGS_H

#include "KernelLaunch/Compiler/Options.h"

namespace mlir::kl {

/// The flags that tools and `kl-lower` share, in the manner of `HostFlags`.
template <template <typename> typename Flag, template <typename> typename List>
struct CodeFlags {
  template <typename... Owner>
  explicit CodeFlags(Owner &...owner)
      : deviceLibraries(
            owner..., "link-bitcode", llvm::cl::value_desc("file"),
            llvm::cl::desc(
                "Bitcode that defines what device code only declares")),
        noOptimize(owner..., "no-optimize",
                   llvm::cl::desc("Specialise no kernel, and keep every wait")),
        contracts(owner..., "fp-contract",
                  llvm::cl::desc("Let kernels fuse multiplies with adds")),
        isFast(owner..., "fast-math",
               llvm::cl::desc("Let kernels reorder and approximate float ops")),
        noCache(owner..., "no-cache",
                llvm::cl::desc("Compile everything afresh")),
        host(owner...) {}

  CompileOptions get() const {
    return {.deviceLibraries = {deviceLibraries.begin(), deviceLibraries.end()},
            .host = host.get(),
            .optimizes = !noOptimize,
            .floats = chooseFloats(contracts, isFast),
            .usesCache = !noCache};
  }

  SmallVector<llvm::cl::Option *> getAll() {
    SmallVector<llvm::cl::Option *> all = {std::addressof(deviceLibraries),
                                           &noOptimize, &contracts, &isFast,
                                           &noCache};
    llvm::append_range(all, host.getAll());
    return all;
  }

  List<std::string> deviceLibraries;
  Flag<bool> noOptimize;
  Flag<bool> contracts;
  Flag<bool> isFast;
  Flag<bool> noCache;
  HostFlags<Flag> host;
};

} // namespace mlir::kl

#endif
