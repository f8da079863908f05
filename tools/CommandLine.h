// What every tool says about itself.

#ifndef KERNELLAUNCH_TOOLS_COMMANDLINE_H
#define KERNELLAUNCH_TOOLS_COMMANDLINE_H

#include "KernelLaunch/Compiler/Toolkits.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::kl {

/// Adds `--list-targets`, and makes `--version` ours.
class AboutFlags {
public:
  explicit AboutFlags(llvm::cl::OptionCategory &category)
      : listTargets("list-targets", llvm::cl::cat(category),
                    llvm::cl::desc("List the chips, with their main limits"),
                    llvm::cl::callback([](const bool &) { printTargets(); })) {
    llvm::cl::SetVersionPrinter(printVersion);
  }

private:
  static void printVersion(llvm::raw_ostream &stream) {
    Toolkit cuda = findToolkit(Vendor::NVIDIA);
    Toolkit rocm = findToolkit(Vendor::AMD);
    stream << "KernelLaunch " KL_VERSION ", on MLIR " LLVM_VERSION_STRING "\n";
    for (auto [name, path] :
         {std::pair("ptxas", cuda.assembler),
          {"libdevice", cuda.deviceLibrary},
          {"CUDA runtime", findRuntimeLibrary(Vendor::NVIDIA)},
          {"ROCm device libraries", rocm.deviceLibrary},
          {"HIP runtime", findRuntimeLibrary(Vendor::AMD)}})
      stream << "  " << name << ": " << (path.empty() ? "not found" : path)
             << "\n";
  }

  [[noreturn]] static void printTargets() {
    constexpr const char *row = "{0,-16}{1,5}{2,12}{3,9}\n";
    llvm::outs() << llvm::formatv(row, "Chip", "Warp", "Shared KiB", "Cluster");
    for (const Chip &chip : allChips())
      llvm::outs() << llvm::formatv(row, llvm::StringRef(chip.name),
                                    chip.waveSize, chip.maxSharedBytes / 1024,
                                    chip.maxClusterBlocks);
    std::exit(EXIT_SUCCESS);
  }

  llvm::cl::opt<bool> listTargets;
};

} // namespace mlir::kl

#endif
