#ifndef KERNELLAUNCH_COMPILER_OPTIONS_H
#define KERNELLAUNCH_COMPILER_OPTIONS_H

#include "KernelLaunch/Conversion/HostOptions.h"
#include "KernelLaunch/Dialect/Transforms/Passes.h"
#include "llvm/Support/CommandLine.h"

namespace mlir::kl {

/// What an NVIDIA image holds. An AMD image always holds binaries.
enum class Embed : uint8_t {
  /// `Both` where there is an assembler, and otherwise `PTX`.
  Default,
  Binary,
  PTX,
  /// Binaries, and PTX for the newest chip.
  Both,
};

inline llvm::cl::ValuesClass getEmbedValues() {
  return llvm::cl::values(
      clEnumValN(Embed::Default, "auto", "Both if there is a ptxas, else PTX"),
      clEnumValN(Embed::Binary, "binary", "A binary for each chip"),
      clEnumValN(Embed::PTX, "ptx", "PTX, which the driver compiles"),
      clEnumValN(Embed::Both, "both", "Binaries, and PTX for the newest chip"));
}

struct CompileOptions {
  Chips chips;
  Embed embed = Embed::Default;
  /// Bitcode files that define what device code only declares.
  std::vector<std::string> deviceLibraries;
  HostOptions host;
  bool hasLineTables = false;
  /// For the simulator: whether the program checks itself as it runs.
  bool hasChecks = true;
};

} // namespace mlir::kl

#endif
