#include "KernelLaunch/Compiler/Toolkits.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

#include <dlfcn.h>

using namespace llvm;
using namespace mlir::kl;

using Paths = std::vector<std::string>;

static std::optional<std::string> readVariable(ArrayRef<StringRef> names) {
  for (StringRef name : names)
    if (std::optional<std::string> value = sys::Process::GetEnv(name);
        value && !value->empty())
      return value;
  return std::nullopt;
}

static std::string findFile(const Paths &roots, const Paths &relativePaths) {
  for (const std::string &root : roots)
    for (const std::string &relative : relativePaths)
      if (std::string path = (Twine(root) + "/" + relative).str();
          sys::fs::exists(path))
        return path;
  return {};
}

/// Where Debian keeps this machine's libraries, under /usr.
static std::string getMultiarchFolder() {
  return ("lib/" + Triple(sys::getProcessTriple()).getArchName() +
          "-linux-gnu/")
      .str();
}

static Paths addedCUDARoots;

void mlir::kl::addCUDARoot(std::string folder) {
  addedCUDARoots.push_back(std::move(folder));
}

static Paths getCUDARoots() {
  if (auto named = readVariable({"CUDA_ROOT", "CUDA_HOME", "CUDA_PATH"}))
    return {*named};
  Paths roots;
  SmallString<128> assembler;
  if (ErrorOr<std::string> onPath = sys::findProgramByName("ptxas");
      onPath && !sys::fs::real_path(*onPath, assembler))
    roots.push_back(
        sys::path::parent_path(sys::path::parent_path(assembler)).str());
  roots.emplace_back("/usr/local/cuda");
  append_range(roots, addedCUDARoots);
  return roots;
}

Toolkit mlir::kl::findToolkit(Vendor vendor) {
  std::string multiarch = getMultiarchFolder();
  if (vendor == Vendor::NVIDIA) {
    Paths roots = getCUDARoots();
    return {.assembler = findFile(roots, {"bin/ptxas"}),
            .deviceLibrary = findFile(
                roots, {"nvvm/libdevice/libdevice.10.bc",
                        "lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc"}),
            .runtimeLibrary = findFile(
                roots, {"lib64/libcudart.so", "lib/libcudart.so",
                        multiarch + "libcudart.so", "lib/libcudart.so.13"}),
            .variable = "CUDA_ROOT"};
  }
  Paths roots = {"/opt/rocm", "/usr"};
  if (auto named = readVariable({"ROCM_PATH"}))
    roots = {*named};
  return {
      .deviceLibrary = findFile(roots, {"amdgcn/bitcode", "lib/amdgcn/bitcode",
                                        multiarch + "amdgcn/bitcode"}),
      .runtimeLibrary =
          findFile(roots, {"lib/libamdhip64.so", multiarch + "libamdhip64.so"}),
      .variable = "ROCM_PATH"};
}

static std::string findByName(ArrayRef<const char *> names, int flags) {
  for (const char *name : names)
    if (dlopen(name, RTLD_LAZY | RTLD_LOCAL | flags))
      return name;
  return {};
}

std::string mlir::kl::findRuntimeLibrary(Vendor vendor) {
  constexpr const char *cuda[] = {"libcudart.so.13", "libcudart.so.12"};
  constexpr const char *hip[] = {"libamdhip64.so.7", "libamdhip64.so.6",
                                 "libamdhip64.so"};
  bool isHIP = vendor == Vendor::AMD;
  // Two copies of HIP share no streams, so a framework's own comes first.
  std::string path = isHIP ? findByName(hip, RTLD_NOLOAD) : "";
  if (path.empty())
    path = findToolkit(vendor).runtimeLibrary;
  if (path.empty())
    path =
        isHIP ? findByName(ArrayRef(hip).drop_back(), 0) : findByName(cuda, 0);
  return path;
}
