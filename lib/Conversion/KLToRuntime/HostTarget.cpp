#include "KernelLaunch/Conversion/HostTarget.h"

#include "llvm/TargetParser/Host.h"

using namespace mlir;
using namespace mlir::kl;
using llvm::VersionTuple;

namespace {
struct Introduction {
  StringLiteral call;
  VersionTuple cuda;
  VersionTuple rocm;
};
} // namespace

/// The calls that old runtimes lack, without their prefixes.
static constexpr Introduction introductions[] = {
    {"LaunchKernel", VersionTuple(7, 0), VersionTuple(3, 0)},
    {"LaunchCooperativeKernel", VersionTuple(9, 0), VersionTuple(3, 0)},
    {"FuncSetAttribute", VersionTuple(9, 0), VersionTuple(3, 9)},
    {"PushCallConfiguration", VersionTuple(9, 2), VersionTuple(3, 5)},
    {"RegisterFatBinaryEnd", VersionTuple(10, 1), VersionTuple()},
    {"MallocAsync", VersionTuple(11, 2), VersionTuple(5, 2)},
    {"FreeAsync", VersionTuple(11, 2), VersionTuple(5, 2)},
    {"GraphInstantiateWithFlags", VersionTuple(12, 0), VersionTuple(5, 3)},
    {"GetDriverEntryPointByVersion", VersionTuple(12, 5), VersionTuple()},
    // ROCm 7.0 and 7.1 have the call, but not the cluster that we need it for.
    {"LaunchKernelExC", VersionTuple(11, 8), VersionTuple(7, 2)}};

std::optional<VersionTuple> HostTarget::findNewerSDKFor(StringRef name) const {
  for (const Introduction &introduction : introductions)
    if (VersionTuple first = isHIP() ? introduction.rocm : introduction.cuda;
        sdk && introduction.call == name && *sdk < first)
      return first;
  return std::nullopt;
}

bool HostTarget::allChipsHave(Feature feature) const {
  return llvm::all_of(chips,
                      [&](const Chip *chip) { return chip->has(feature); });
}

static LogicalResult settleLaunchABI(HostTarget &target,
                                     ErrorEmitter emitError) {
  LaunchABI &abi = target.options.launchABI;
  bool canPush = !target.findNewerSDKFor("PushCallConfiguration");
  if (abi == LaunchABI::Auto)
    abi = !target.sdk ? LaunchABI::Direct
          : canPush   ? LaunchABI::PushPop
                      : LaunchABI::Legacy;
  // The release that brought the end of registration dropped the legacy calls.
  bool hasLegacy = target.isHIP() || !target.sdk ||
                   target.findNewerSDKFor("RegisterFatBinaryEnd");
  if (abi == LaunchABI::Legacy    ? hasLegacy
      : abi == LaunchABI::PushPop ? canPush
                                  : !target.findNewerSDKFor("LaunchKernel"))
    return success();
  return emitError() << "the runtime of sdk-version "
                     << target.options.sdkVersion
                     << " lacks this launch-abi; drop one of the two options";
}

FailureOr<HostTarget> HostTarget::get(const Chips &chips,
                                      const HostOptions &options,
                                      MLIRContext *context) {
  auto emitError = [&] { return mlir::emitError(UnknownLoc::get(context)); };
  HostTarget target = {.chips = chips,
                       .options = options,
                       .api = getRuntimeAPI(chips.front()->vendor),
                       .triple = llvm::Triple(
                           options.hostTriple.empty()
                               ? llvm::sys::getProcessTriple()
                               : llvm::Triple::normalize(options.hostTriple))};
  if (!llvm::is_contained({llvm::Triple::x86_64, llvm::Triple::aarch64},
                          target.triple.getArch()) ||
      !target.triple.isOSLinux() || target.triple.isX32())
    return emitError() << "host-triple '" << options.hostTriple
                       << "' is not supported; use x86_64-linux-gnu or "
                          "aarch64-linux-gnu";
  if (!options.sdkVersion.empty() &&
      target.sdk.emplace().tryParse(options.sdkVersion))
    return emitError() << "sdk-version '" << options.sdkVersion
                       << "' is not a version such as 12.4";
  if (options.relocatable && target.isHIP())
    return emitError() << "rdc is for NVIDIA chips; for "
                       << nameOf(*chips.front())
                       << ", link device code with link-bitcode";
  if (failed(settleLaunchABI(target, emitError)))
    return failure();
  return target;
}
