#include "Backend.h"
#include "CodeObjectLinker.h"
#include "Containers.h"
#include "KernelLaunch/Compiler/Blame.h"
#include "KernelLaunch/Compiler/Toolkits.h"
#include "KernelLaunch/Conversion/Passes.h"
#include "Prebuilt.h"
#include "Support/Files.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"

using namespace mlir;
using namespace mlir::kl;

/// The oldest that has hidden arguments for the grid; ROCm 5.7 and later load
/// it.
static constexpr unsigned codeObjectVersion = 500;

/// Answers the questions that the device libraries ask about the target.
static void defineControlVariables(llvm::Module &module, const Chip &chip) {
  const std::pair<StringRef, unsigned> answers[] = {
      {"__oclc_ABI_version", codeObjectVersion},
      {"__oclc_ISA_version", chip.version},
      {"__oclc_wavefrontsize64", chip.waveSize == 64},
      {"__oclc_wavefrontsize_log2", llvm::Log2_32(chip.waveSize)},
      {"__oclc_correctly_rounded_sqrt32", 1},
      {"__oclc_daz_opt", 0},
      {"__oclc_finite_only_opt", 0},
      {"__oclc_unsafe_math_opt", 0}};
  for (auto [name, value] : answers)
    if (llvm::GlobalVariable *variable = module.getNamedGlobal(name);
        variable && variable->isDeclaration()) {
      variable->setInitializer(
          llvm::ConstantInt::get(variable->getValueType(), value));
      variable->setConstant(true);
    }
}

/// Library functions carry the features of the chips that they were built for,
/// which would stop them from being inlined.
static void adoptFunctions(llvm::Module &module,
                           const llvm::TargetMachine &machine) {
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.addFnAttr("target-cpu", machine.getTargetCPU());
    function.addFnAttr("target-features", machine.getTargetFeatureString());
  }
}

/// A variable with no address space would be reached by flat instructions.
static void moveVariablesToGlobalMemory(llvm::Module &module) {
  for (llvm::GlobalVariable &variable :
       llvm::make_early_inc_range(module.globals())) {
    if (variable.isDeclaration() || variable.hasAppendingLinkage())
      continue;
    if (!variable.hasLocalLinkage())
      variable.setVisibility(llvm::GlobalValue::ProtectedVisibility);
    if (variable.getAddressSpace() != 0)
      continue;
    auto *moved = new llvm::GlobalVariable(
        module, variable.getValueType(), variable.isConstant(),
        variable.getLinkage(), variable.getInitializer(), "", &variable,
        llvm::GlobalValue::NotThreadLocal, globalAddressSpace);
    moved->copyAttributesFrom(&variable);
    moved->takeName(&variable);
    variable.replaceAllUsesWith(
        llvm::ConstantExpr::getAddrSpaceCast(moved, variable.getType()));
    variable.eraseFromParent();
  }
}

/// Routes the C heap to the device library's, as HIP's headers do.
static void defineHeapFunctions(llvm::Module &module) {
  llvm::IRBuilder<> b(module.getContext());
  auto begin = [&](StringRef name, llvm::Type *result,
                   llvm::Type *parameter) -> llvm::Value * {
    llvm::Function *function = module.getFunction(name);
    if (!function || !function->isDeclaration() ||
        function->getFunctionType() !=
            llvm::FunctionType::get(result, parameter, false))
      return nullptr;
    b.SetInsertPoint(llvm::BasicBlock::Create(b.getContext(), "", function));
    return function->getArg(0);
  };
  llvm::Type *word = b.getInt64Ty();
  if (llvm::Value *bytes = begin("malloc", b.getPtrTy(), word))
    b.CreateRet(b.CreateIntToPtr(
        b.CreateCall(module.getOrInsertFunction("__ockl_dm_alloc", word, word),
                     bytes),
        b.getPtrTy()));
  if (llvm::Value *memory = begin("free", b.getVoidTy(), b.getPtrTy())) {
    b.CreateCall(
        module.getOrInsertFunction("__ockl_dm_dealloc", b.getVoidTy(), word),
        b.CreatePtrToInt(memory, word));
    b.CreateRetVoid();
  }
}

/// On gfx11, a trap that ends its block makes LLVM 22 leave the later blocks'
/// pseudo-instructions unexpanded.
static void followTrapsWithNop(llvm::Module &module) {
  if (llvm::Function *trap = module.getFunction("llvm.trap"))
    for (llvm::User *call : trap->users()) {
      llvm::IRBuilder<> b(cast<llvm::Instruction>(call)->getNextNode());
      b.CreateIntrinsic(llvm::Intrinsic::amdgcn_s_nop, {b.getInt16(0)});
    }
}

/// Libraries from before ROCm 6 build the grid barrier on hardware that the
/// runtime sets up only for older chips.
static LogicalResult verifyGridBarrier(CodeGen &code, const Chip &chip) {
  llvm::Function *old =
      code.getModule().getFunction("llvm.amdgcn.ds.gws.barrier");
  if (!old || old->use_empty() || chip.has(Feature::GlobalWaveSync))
    return success();
  return emitError(locateFirstUse(code.getSource(), "__ockl_grid_sync"))
         << "a grid barrier on " << nameOf(chip)
         << " needs the device libraries of ROCm 6 or later; set ROCM_PATH to "
            "them";
}

namespace {
class AMDBackend : public Backend {
public:
  using Backend::Backend;

  FailureOr<DeviceCode> compile(gpu::GPUModuleOp shard, const Chip &chip,
                                Output output,
                                function_ref<void()>) const final {
    if (isPrebuilt(shard)) {
      gpu::ObjectAttr object = findObject(shard, chip);
      if (!object)
        return failure();
      if (!isBitcode(object))
        return DeviceCode{.chip = &chip, .binary = object.getObject().str()};
    }
    CodeGen code(shard, options, &chip);
    if (failed(translateDevice(code, chip,
                               {.hasLineTables = options.hasLineTables})) ||
        failed(code.linkLibraries(options.deviceLibraries)) ||
        failed(linkROCm(code, chip)))
      return failure();
    // gfx1250 exists only from version 6.
    code.getModule().setModuleFlag(
        llvm::Module::Error, "amdhsa_code_object_version",
        chip.has(Feature::Clusters) ? 600 : codeObjectVersion);
    adoptFunctions(code.getModule(), code.getMachine());
    code.internalize();
    moveVariablesToGlobalMemory(code.getModule());
    code.optimize(llvm::OptimizationLevel::O3, options.optimizes);
    followTrapsWithNop(code.getModule());
    if (failed(verifyGridBarrier(code, chip)))
      return failure();
    if (isDeviceText(output))
      return emitText(code, chip, output);

    code.getData().deferToLinker(code.getModule());
    FailureOr<std::string> object =
        code.emit(llvm::CodeGenFileType::ObjectFile);
    if (failed(object))
      return failure();
    TimingScope timing = options.time("Link code objects");
    llvm::Expected<std::string> linked =
        convertThroughFiles(*object, "o", linkCodeObject);
    if (!linked)
      return code.report(llvm::toString(linked.takeError()));
    code.getData().fillIn(*linked);
    return DeviceCode{.chip = &chip, .binary = std::move(*linked)};
  }

  std::string link(MutableArrayRef<DeviceCode> codes) const final {
    return writeOffloadBundle(codes);
  }

private:
  LogicalResult linkROCm(CodeGen &code, const Chip &chip) const {
    defineHeapFunctions(code.getModule());
    for (StringRef library : {"ocml", "ockl"}) {
      if (code.callsUndefined(("__" + library + "_").str()) &&
          !folder.empty() &&
          failed(code.linkLibrary((folder + "/" + library + ".bc").str())))
        return failure();
    }
    defineControlVariables(code.getModule(), chip);
    return code.verifyResolved([&](StringRef name) {
      if (!folder.empty() ||
          !(name.starts_with("__ocml_") || name.starts_with("__ockl_")))
        return explainUndefined(name);
      return ("this needs " + name +
              " from ROCm's device libraries (amdgcn/bitcode), which were not "
              "found; install rocm-device-libs or set ROCM_PATH")
          .str();
    });
  }

  std::string folder = findToolkit(Vendor::AMD).deviceLibrary;
};
} // namespace

std::unique_ptr<Backend>
mlir::kl::createAMDBackend(const CompileOptions &options,
                           MLIRContext *context) {
  if (options.embed != Embed::PTX)
    return std::make_unique<AMDBackend>(options);
  emitError(UnknownLoc::get(context))
      << "PTX is for NVIDIA chips, but the target is "
      << nameOf(*options.chips.front());
  return nullptr;
}
