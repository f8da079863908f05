// Choices about the host code that is generated.

#ifndef KERNELLAUNCH_CONVERSION_HOSTOPTIONS_H
#define KERNELLAUNCH_CONVERSION_HOSTOPTIONS_H

#include "llvm/Support/CommandLine.h"

namespace mlir::kl {

enum class LaunchABI : uint8_t {
  /// `Direct`, or with an SDK version, what clang would choose.
  Auto,
  /// One call of `cudaLaunchKernel`.
  Direct,
  /// Push the configuration and call the kernel's stub, which pops it.
  PushPop,
  /// `cudaConfigureCall`, then a stub that sets up each argument.
  Legacy,
};

enum class DefaultStream : uint8_t { Legacy, PerThread };

/// nvcc and clang give a kernel's host side different names.
enum class CUDACompiler : uint8_t { NVCC, Clang };

struct HostOptions {
  LaunchABI launchABI = LaunchABI::Auto;
  /// The oldest CUDA or ROCm release to run on, such as "12.4". Empty for any
  /// recent one.
  std::string sdkVersion;
  DefaultStream defaultStream = DefaultStream::Legacy;
  /// Empty for this machine's.
  std::string hostTriple;
  CUDACompiler externalKernels = CUDACompiler::NVCC;
  /// Stubs and launches, but no images and no registration.
  bool hostOnly = false;
  /// Device code is linked later, by `nvcc -dlink`.
  bool relocatable = false;
};

/// `HostOptions` as the flags of a tool, pass or pipeline, which differ only in
/// their `Flag` class and in what its constructor takes first.
template <template <typename> typename Flag>
struct HostFlags {
  template <typename... Owner>
  explicit HostFlags(Owner &...owner)
      : launchABI(
            owner..., "launch-abi",
            llvm::cl::desc("How a launch reaches the runtime"),
            llvm::cl::values(
                clEnumValN(LaunchABI::Auto, "auto",
                           "direct, or as clang does for sdk-version"),
                clEnumValN(LaunchABI::Direct, "direct", "One runtime call"),
                clEnumValN(LaunchABI::PushPop, "push-pop",
                           "Through the stub, as from CUDA 9.2"),
                clEnumValN(LaunchABI::Legacy, "legacy",
                           "Through the stub, as before CUDA 9.2"))),
        sdkVersion(
            owner..., "sdk-version",
            llvm::cl::desc("The CUDA or ROCm release to write calls for")),
        defaultStream(
            owner..., "default-stream", llvm::cl::desc("What no stream means"),
            llvm::cl::values(clEnumValN(DefaultStream::Legacy, "legacy",
                                        "One stream for the process"),
                             clEnumValN(DefaultStream::PerThread, "per-thread",
                                        "One for each host thread"))),
        hostTriple(
            owner..., "host-triple",
            llvm::cl::desc("x86-64 or AArch64 Linux; this machine by default")),
        externalKernels(
            owner..., "external-kernels",
            llvm::cl::desc(
                "The compiler of the CUDA kernels that the IR only declares"),
            llvm::cl::values(
                clEnumValN(CUDACompiler::NVCC, "nvcc", "The default"),
                clEnumValN(CUDACompiler::Clang, "clang", "clang -x cuda"))),
        hostOnly(owner..., "host-only",
                 llvm::cl::desc("Leave out device code and its registration")),
        relocatable(
            owner..., "rdc",
            llvm::cl::desc("Make relocatable device code, for nvcc -dlink")) {}

  HostOptions get() const {
    return {launchABI,       sdkVersion, defaultStream, hostTriple,
            externalKernels, hostOnly,   relocatable};
  }

  void set(const HostOptions &options) {
    launchABI = options.launchABI;
    sdkVersion = options.sdkVersion;
    defaultStream = options.defaultStream;
    hostTriple = options.hostTriple;
    externalKernels = options.externalKernels;
    hostOnly = options.hostOnly;
    relocatable = options.relocatable;
  }

  std::array<llvm::cl::Option *, 7> getAll() {
    return {&launchABI,       &sdkVersion, &defaultStream, &hostTriple,
            &externalKernels, &hostOnly,   &relocatable};
  }

  Flag<LaunchABI> launchABI;
  Flag<std::string> sdkVersion;
  Flag<DefaultStream> defaultStream;
  Flag<std::string> hostTriple;
  Flag<CUDACompiler> externalKernels;
  Flag<bool> hostOnly;
  Flag<bool> relocatable;
};

} // namespace mlir::kl

#endif
