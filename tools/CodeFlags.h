// The flags that `kl-compile` and `kl-run` share.

#ifndef KERNELLAUNCH_TOOLS_CODEFLAGS_H
#define KERNELLAUNCH_TOOLS_CODEFLAGS_H

#include "KernelLaunch/Compiler/Options.h"

namespace mlir::kl {

class CodeFlags {
public:
  explicit CodeFlags(llvm::cl::OptionCategory &category) {
    deviceLibraries.addCategory(category);
    for (Flag<bool> *flag :
         {&lineTables, &noCheck, &noOptimize, &contracts, &isFast, &noCache})
      flag->addCategory(category);
    for (llvm::cl::Option *flag : host.getAll())
      flag->addCategory(category);
  }

  CompileOptions get(const Chips &chips, Embed embed = Embed::Default) const {
    // lld registers a flag of this name when it first links.
    contracts.removeArgument();
    return {chips,
            embed,
            {deviceLibraries.begin(), deviceLibraries.end()},
            host.get(),
            lineTables,
            !noCheck,
            !noOptimize,
            chooseFloats(contracts, isFast),
            !noCache};
  }

private:
  template <typename Value>
  using Flag = llvm::cl::opt<Value>;

  llvm::cl::list<std::string> deviceLibraries{
      "link-bitcode", llvm::cl::value_desc("file"),
      llvm::cl::desc("Bitcode that defines what device code only declares; may "
                     "be repeated")};
  Flag<bool> lineTables{
      "g", llvm::cl::desc("Add line tables, for debuggers and profilers")};
  Flag<bool> noCheck{
      "no-check",
      llvm::cl::desc("Run on the simulator without its checks, for speed")};
  Flag<bool> noOptimize{
      "no-optimize",
      llvm::cl::desc("Specialise no kernel, and keep every wait")};
  mutable Flag<bool> contracts{
      "fp-contract", llvm::cl::desc("Let kernels fuse multiplies with adds")};
  Flag<bool> isFast{
      "fast-math",
      llvm::cl::desc("Let kernels reorder and approximate float ops")};
  Flag<bool> noCache{"no-cache", llvm::cl::desc("Compile everything afresh")};
  HostFlags<Flag> host;
};

} // namespace mlir::kl

#endif
