// The flags that `kl-compile` and `kl-run` share.

#ifndef KERNELLAUNCH_TOOLS_CODEFLAGS_H
#define KERNELLAUNCH_TOOLS_CODEFLAGS_H

#include "KernelLaunch/Compiler/Options.h"

namespace mlir::kl {

class CodeFlags {
public:
  explicit CodeFlags(llvm::cl::OptionCategory &category) {
    deviceLibraries.addCategory(category);
    lineTables.addCategory(category);
    noCheck.addCategory(category);
    for (llvm::cl::Option *flag : host.getAll())
      flag->addCategory(category);
  }

  CompileOptions get(const Chips &chips, Embed embed = Embed::Default) const {
    return {chips,
            embed,
            {deviceLibraries.begin(), deviceLibraries.end()},
            host.get(),
            lineTables,
            !noCheck};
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
  HostFlags<Flag> host;
};

} // namespace mlir::kl

#endif
