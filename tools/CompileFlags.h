// The flags that `kl-compile` and `kl-run` share.

#ifndef KERNELLAUNCH_TOOLS_COMPILEFLAGS_H
#define KERNELLAUNCH_TOOLS_COMPILEFLAGS_H

#include "KernelLaunch/Compiler/CodeFlags.h"

namespace mlir::kl {

class CompileFlags {
public:
  explicit CompileFlags(llvm::cl::OptionCategory &category) {
    lineTables.addCategory(category);
    noCheck.addCategory(category);
    for (llvm::cl::Option *flag : code.getAll())
      flag->addCategory(category);
  }

  /// To call once, after parsing.
  CompileOptions take(const Chips &chips) {
    // lld registers a flag of this name when it first links.
    code.contracts.removeArgument();
    CompileOptions options = code.get();
    options.chips = chips;
    options.hasLineTables = lineTables;
    options.hasChecks = !noCheck;
    return options;
  }

private:
  template <typename Value>
  using Flag = llvm::cl::opt<Value>;
  template <typename Value>
  using List = llvm::cl::list<Value>;

  Flag<bool> lineTables{
      "g", llvm::cl::desc("Add line tables, for debuggers and profilers")};
  Flag<bool> noCheck{
      "no-check",
      llvm::cl::desc("Run on the simulator without its checks, for speed")};
  CodeFlags<Flag, List> code;
};

} // namespace mlir::kl

#endif
