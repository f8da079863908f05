// `mlir-opt`, with the `kl` dialect and its passes.

#include "CommandLine.h"
#include "KernelLaunch/Compiler/Input.h"
#include "KernelLaunch/Compiler/OutputFile.h"
#include "KernelLaunch/Compiler/Passes.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/Verifier.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Target/LLVMIR/Dialect/All.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"

using namespace mlir;
using namespace mlir::kl;

using Source = std::unique_ptr<llvm::MemoryBuffer>;

/// Upstream's driver verifies as it parses, so this reads the input first. A
/// module that lacks `gpu.container_module` goes on as bytecode that has the
/// mark. Null after an error.
static Source admitEarly(Source source, const DialectRegistry &registry) {
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  auto sources = std::make_shared<llvm::SourceMgr>();
  sources->AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(*source),
                              SMLoc());
  // The driver reports all else that is wrong.
  std::optional<ScopedDiagnosticHandler> quiet;
  auto silence = [&] { quiet.emplace(&context, [](Diagnostic &) {}); };
  silence();
  OwningOpRef<ModuleOp> module = parseInput(sources, &context);
  if (!module)
    return source;
  bool lacksMark =
      module
          ->walk([](gpu::LaunchFuncOp launch) {
            return WalkResult(
                success(launch->getParentOfType<ModuleOp>()->hasAttr(
                    gpu::GPUDialect::getContainerModuleAttrName())));
          })
          .wasInterrupted();
  quiet.reset();
  if (failed(admit(module)))
    return nullptr;
  silence();
  std::string bytecode;
  llvm::raw_string_ostream stream(bytecode);
  if (!lacksMark || failed(verify(*module)) ||
      failed(writeBytecodeToFile(*module, stream)))
    return source;
  return llvm::MemoryBuffer::getMemBufferCopy(bytecode,
                                              source->getBufferIdentifier());
}

static LogicalResult run(const std::string &input, const std::string &output,
                         DialectRegistry &registry) {
  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  MLIRContext context(MLIRContext::Threading::DISABLED);
  Source source = config.shouldShowDialects() || config.shouldListPasses()
                      ? llvm::MemoryBuffer::getMemBuffer("")
                      : readInput(input, &context);
  if (!source)
    return failure();
  source = dropByteOrderMark(std::move(source));
  if (failed(checkNesting(*source, &context)))
    return failure();
  if (config.inputSplitMarker().empty() && !config.shouldVerifyDiagnostics())
    source = admitEarly(std::move(source), registry);
  if (!source)
    return failure();
  std::string result;
  llvm::raw_string_ostream stream(result);
  LogicalResult outcome =
      MlirOptMain(stream, std::move(source), registry, config);
  // Standard output also gets the parts of a split file that passed.
  if (failed(outcome) && output != "-")
    return failure();
  return failure(failed(writeOutput(output, result, &context)) ||
                 failed(outcome));
}

static constexpr StringLiteral overview =
    R"(mlir-opt, with the kl dialect and its passes

  --convert-gpu-to-kl        Import upstream's gpu ops; run it before other passes
  --kl-lower="target=sm_90"  Lower everything; takes most of kl-compile's options

  --list-passes names every pass, and --help-hidden shows all their options.
)";

/// `HideUnrelatedOptions` would take them out of `--help-hidden` too.
static void hideUpstreamOptions(llvm::cl::OptionCategory &ours) {
  llvm::cl::HideUnrelatedOptions(ours);
  for (auto &[name, option] : llvm::cl::getRegisteredOptions())
    if (llvm::is_contained(
            {"o", "emit-bytecode", "pass-pipeline", "split-input-file"}, name))
      option->setHiddenFlag(llvm::cl::NotHidden);
    else if (option->getOptionHiddenFlag() == llvm::cl::ReallyHidden)
      option->setHiddenFlag(llvm::cl::Hidden);
}

// NOLINTNEXTLINE(misc-use-internal-linkage): kl_add_tool renames it.
int main(int argc, char **argv) {
  llvm::InitLLVM crashReports(argc, argv);
  blockFileSizeSignal();
  registerAllPasses();
  registerKLPasses();
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerAllGPUToLLVMIRTranslations(registry);
  registerKLDialect(registry);
  registerCLIOptions("", registry);
  llvm::cl::OptionCategory category("kl-opt options");
  AboutFlags about(category);
  hideUpstreamOptions(category);
  auto [input, output] = parseCLIOptions(argc, argv, overview);
  return asMainReturnCode(run(input, output, registry));
}
