// `mlir-opt`, with the `kl` dialect and its passes.

#include "KernelLaunch/Compiler/Input.h"
#include "KernelLaunch/Compiler/Output.h"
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

/// Upstream's driver verifies as it parses, so a module that lacks
/// `gpu.container_module` reaches it as bytecode that has the mark.
static Source markContainers(Source source, const DialectRegistry &registry) {
  StringRef text = source->getBuffer();
  if (!text.contains("launch_func") || text.contains("gpu.container_module"))
    return source;
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  // The driver reports what is wrong with the original.
  ScopedDiagnosticHandler quiet(&context, [](Diagnostic &) {});
  auto sources = std::make_shared<llvm::SourceMgr>();
  sources->AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(*source), SMLoc());
  OwningOpRef<ModuleOp> module = parseInput(sources, &context);
  std::string bytecode;
  llvm::raw_string_ostream stream(bytecode);
  if (!module || failed(verify(*module)) ||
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
    source = markContainers(std::move(source), registry);
  std::string result;
  llvm::raw_string_ostream stream(result);
  LogicalResult outcome = MlirOptMain(stream, std::move(source), registry, config);
  // Standard output also gets the parts of a split file that passed.
  if (failed(outcome) && output != "-")
    return failure();
  return failure(failed(writeOutput(output, result, &context)) || failed(outcome));
}

int main(int argc, char **argv) {
  llvm::InitLLVM crashReports(argc, argv);
  registerAllPasses();
  registerKLPasses();
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerAllGPUToLLVMIRTranslations(registry);
  registerKLDialect(registry);
  auto [input, output] = registerAndParseCLIOptions(
      argc, argv, "KernelLaunch's MLIR optimiser\n", registry);
  return asMainReturnCode(run(input, output, registry));
}
