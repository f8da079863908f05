#include "Backend.h"
#include "KernelLaunch/Compiler/Blame.h"
#include "KernelLaunch/Conversion/Passes.h"
#include "KernelLaunch/Simulator/Retarget.h"
#include "KernelLaunch/Target/RuntimeAPI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"

using namespace mlir;
using namespace mlir::kl;

static std::string getCPUFeatures() {
  llvm::SubtargetFeatures features;
  for (const auto &[name, isPresent] : llvm::sys::getHostCPUFeatures())
    // These two flush denormals when they round to bf16, and GPUs do not.
    features.AddFeature(name, isPresent && name != "avx512bf16" &&
                                  name != "avxneconvert");
  return features.getString();
}

/// Reports show these names, and most shared buffers have none in the source.
static void nameSharedVariablesByPlace(gpu::GPUModuleOp shard,
                                       llvm::Module &module) {
  for (auto global : shard.getOps<LLVM::GlobalOp>())
    if (auto place = global.getLoc()->findInstanceOf<FileLineColLoc>();
        place && global.getAddrSpace() == sharedAddressSpace)
      module.getNamedGlobal(global.getName())
          ->setName(place.getFilename().getValue() + ":" +
                    Twine(place.getLine()) + ":" + Twine(place.getColumn()));
}

/// The ops that may become something with no emulation, by where they are.
using Suspects = SmallVector<std::pair<FileLineColLoc, OperationName>>;

static Suspects findSuspects(gpu::GPUModuleOp shard) {
  Suspects suspects;
  shard.walk([&](Operation *op) {
    StringRef dialect = op->getName().getDialectNamespace();
    if (llvm::is_contained({"amdgpu", "gpu", "nvgpu", "nvvm", "rocdl"},
                           dialect) ||
        isa<LLVM::InlineAsmOp, LLVM::CallIntrinsicOp>(op))
      if (auto place = op->getLoc()->findInstanceOf<FileLineColLoc>())
        suspects.emplace_back(place, op->getName());
  });
  return suspects;
}

static LogicalResult reportRefusal(CodeGen &code, const Suspects &suspects,
                                   const klsim::Refusal &refusal) {
  Location loc = locateByName(code.getSource(), "'" + refusal.function + "'");
  if (refusal.line != 0)
    loc = FileLineColLoc::get(loc.getContext(), refusal.file, refusal.line,
                              refusal.column);
  InFlightDiagnostic error = emitError(loc, "the simulator cannot run ");
  for (auto [place, name] : suspects)
    if (place == loc)
      return error << "'" << name << "', which becomes " << refusal.what;
  return error << refusal.what << ", in '" << refusal.function << "'";
}

namespace {
/// Its image defines the symbol that host code registers. It is an object for
/// this CPU, or ahead of time, bitcode for any CPU of the host's kind.
class SimulatorBackend : public Backend {
public:
  SimulatorBackend(const CompileOptions &options, llvm::Triple host,
                   bool isAheadOfTime)
      : Backend(options), host(std::move(host)), isAheadOfTime(isAheadOfTime),
        cpu(isAheadOfTime ? "generic" : llvm::sys::getHostCPUName()),
        features(isAheadOfTime ? "" : getCPUFeatures()) {}

  bool showsLocations() const final { return true; }

  std::string describe(gpu::GPUModuleOp shard) const final {
    return (isAheadOfTime ? " bitcode of " : " object of ") +
           getImageSymbol(shard);
  }

  FailureOr<DeviceCode> compile(gpu::GPUModuleOp shard, const Chip &chip,
                                Output, function_ref<void()>) const final {
    Suspects suspects = findSuspects(shard);
    CodeGen code(shard, options, &chip);
    if (failed(translateDevice(code, chip,
                               {chip.ptxVersion, /*hasLineTables=*/true,
                                /*statesLanes=*/options.hasChecks})) ||
        failed(code.linkLibraries(options.deviceLibraries)) ||
        failed(code.verifyResolved([](StringRef name) {
          return name.starts_with("__") ||
                         llvm::is_contained(driverFunctions,
                                            std::string_view(name))
                     ? std::string()
                     : explainUndefined(name);
        })))
      return failure();
    code.internalize();
    nameSharedVariablesByPlace(shard, code.getModule());
    code.setMachine(createTargetMachine(host, cpu, features,
                                        llvm::CodeGenOptLevel::Default));
    if (std::optional<klsim::Refusal> refusal =
            klsim::retarget(code.getModule(), chip, code.getMachine(),
                            getImageSymbol(shard), options.hasChecks))
      return reportRefusal(code, suspects, *refusal);
    // Checked code spends its time in the checks.
    code.optimize(options.hasChecks ? llvm::OptimizationLevel::O1
                                    : llvm::OptimizationLevel::O3,
                  options.optimizes);
    FailureOr<std::string> object =
        isAheadOfTime ? code.getBitcode()
                      : code.emit(llvm::CodeGenFileType::ObjectFile);
    if (failed(object))
      return failure();
    return DeviceCode{.chip = &chip, .binary = std::move(*object)};
  }

  std::string link(MutableArrayRef<DeviceCode> codes) const final {
    return std::move(codes.back().binary);
  }

private:
  llvm::Triple host;
  bool isAheadOfTime;
  std::string cpu;
  std::string features;
};
} // namespace

std::unique_ptr<Backend>
mlir::kl::createSimulatorBackend(const CompileOptions &options,
                                 const llvm::Triple &host, bool isAheadOfTime) {
  initializeBackend(getDeviceTriple(options.chips.front()->vendor));
  return std::make_unique<SimulatorBackend>(options, host, isAheadOfTime);
}
