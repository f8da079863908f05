#include "KernelLaunch/Compiler/Session.h"

#include "KernelLaunch/Compiler/Input.h"
#include "KernelLaunch/Compiler/Passes.h"
#include "KernelLaunch/Conversion/Passes.h"
#include "mlir/Dialect/AMDGPU/IR/AMDGPUDialect.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace mlir::kl;

std::unique_ptr<MLIRContext> mlir::kl::createContext() {
  DialectRegistry registry;
  registerKLDialect(registry);
  insertNVVMDialects(registry);
  insertROCDLDialects(registry);
  registry.insert<amdgpu::AMDGPUDialect, async::AsyncDialect,
                  complex::ComplexDialect, DLTIDialect, gpu::GPUDialect,
                  index::IndexDialect, nvgpu::NVGPUDialect, ub::UBDialect>();
  // Not lowered, but parsed, so that the error can say which step is missing.
  registry.insert<bufferization::BufferizationDialect, linalg::LinalgDialect,
                  tensor::TensorDialect>();
  return std::make_unique<MLIRContext>(registry,
                                       MLIRContext::Threading::DISABLED);
}

Session::Session(unsigned jobs, MLIRContext *lent)
    : threads(llvm::hardware_concurrency(jobs)),
      ownContext(lent ? nullptr : createContext()),
      context(lent ? *lent : *ownContext),
      sources(std::make_shared<llvm::SourceMgr>()), printer(*sources, &context),
      longPrinter(&context, [this](Diagnostic &diagnostic) {
        return printIfLong(diagnostic);
      }) {
  if (threads.getMaxConcurrency() > 1)
    context.setThreadPool(threads);
  context.printOpOnDiagnostic(false);
}

Session::~Session() { context.disableMultithreading(); }

Session::Shortened Session::shorten(Diagnostic &diagnostic) {
  constexpr size_t mostLetters = 4000;
  std::string message = diagnostic.str();
  StringRef line;
  if (auto place = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>();
      place && sources->getNumBuffers() != 0)
    if (SMLoc start = sources->FindLocForLineAndColumn(sources->getMainFileID(),
                                                       place.getLine(), 1);
        start.isValid())
      line = StringRef(start.getPointer(),
                       strnlen(start.getPointer(), mostLetters));
  bool isWhole = message.size() < mostLetters &&
                 line.split('\n').first.size() < mostLetters;
  if (message.size() > mostLetters)
    message.replace(mostLetters, std::string::npos, "...");
  return {std::move(message), isWhole};
}

LogicalResult Session::printIfLong(Diagnostic &diagnostic) {
  auto [message, quotesLine] = shorten(diagnostic);
  if (quotesLine)
    return failure();
  printer.emitDiagnostic(diagnostic.getLocation(), message,
                         diagnostic.getSeverity(),
                         /*displaySourceLine=*/false);
  return success();
}

InFlightDiagnostic Session::emitError() {
  return mlir::emitError(UnknownLoc::get(&context));
}

/// Upstream's verifier says only that the callee is not a function.
static void explainKernelCalls(ModuleOp module) {
  DenseMap<Attribute, Kernel> kernels;
  module.walk([&](Operation *op) {
    if (Kernel kernel = Kernel::from(op))
      kernels.try_emplace(op->getAttr(SymbolTable::getSymbolAttrName()),
                          kernel);
  });
  module.walk([&](func::CallOp call) {
    FlatSymbolRefAttr callee = call.getProperties().callee;
    Kernel kernel = callee ? kernels.lookup(callee.getAttr()) : Kernel();
    Operation *found =
        kernel ? SymbolTable::lookupNearestSymbolFrom(call, callee) : nullptr;
    if (kernel && (!found || Kernel::from(found)))
      (void)reportDirectCall(call, kernel);
  });
}

ModuleOp Session::load(StringRef path) {
  std::unique_ptr<llvm::MemoryBuffer> source = readInput(path, &context);
  return source ? load(std::move(source)) : nullptr;
}

ModuleOp Session::load(std::unique_ptr<llvm::MemoryBuffer> source) {
  sources->AddNewSourceBuffer(dropByteOrderMark(std::move(source)), SMLoc());
  module = parseInput(sources, &context);
  if (!module || failed(admit(module)))
    return nullptr;
  if (succeeded(verify(*module)))
    return *module;
  explainKernelCalls(*module);
  return nullptr;
}
