#ifndef KERNELLAUNCH_CONVERSION_HOSTTARGET_H
#define KERNELLAUNCH_CONVERSION_HOSTTARGET_H

#include "KernelLaunch/Conversion/HostOptions.h"
#include "KernelLaunch/Dialect/Transforms/Passes.h"
#include "KernelLaunch/Target/RuntimeAPI.h"
#include "llvm/Support/VersionTuple.h"
#include "llvm/TargetParser/Triple.h"

namespace mlir::kl {

/// The machine and runtime that host code is for: checked options, with every
/// default settled.
struct HostTarget {
  static FailureOr<HostTarget>
  get(const Chips &chips, const HostOptions &options, MLIRContext *context);

  bool isHIP() const { return chips.front()->vendor == Vendor::AMD; }
  bool allChipsHave(Feature feature) const;

  /// The first release that has the runtime call `name`, if `sdk` is older.
  std::optional<llvm::VersionTuple> findNewerSDKFor(StringRef name) const;

  Chips chips;
  /// With a `launchABI` that is not `Auto`.
  HostOptions options;
  RuntimeAPI api;
  llvm::Triple triple;
  std::optional<llvm::VersionTuple> sdk;
};

} // namespace mlir::kl

#endif
