#ifndef KERNELLAUNCH_COMPILER_OPTIONS_H
#define KERNELLAUNCH_COMPILER_OPTIONS_H

#include "KernelLaunch/Conversion/HostOptions.h"
#include "KernelLaunch/Dialect/Transforms/Passes.h"
#include "mlir/Support/Timing.h"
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

/// How far device code may stray from the floating-point ops that the IR has.
enum class Floats : uint8_t { Exact, Contracted, Fast };

inline Floats chooseFloats(bool contracts, bool isFast) {
  return isFast ? Floats::Fast : contracts ? Floats::Contracted : Floats::Exact;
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
  /// Whether to specialise kernels for their launches, and merge waits.
  bool optimizes = true;
  Floats floats = Floats::Exact;

  // The rest never change the output.

  bool usesCache = true;
  /// Gets the time of each stage, unless it is null.
  mutable Timer timer;
  /// Called from any thread, one at a time, as device code gets done.
  std::function<void(size_t done, size_t total)> onProgress;
  /// If set, gets each intermediate form under a file name, from any thread.
  std::function<void(const Twine &name, StringRef bytes)> onTemporary;

  TimingScope time(const char *stage) const { return timer.nest(stage); }
};

} // namespace mlir::kl

#endif
