#ifndef KERNELLAUNCH_COMPILER_SESSION_H
#define KERNELLAUNCH_COMPILER_SESSION_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/ThreadPool.h"

namespace mlir::kl {

/// One that can read what the compiler takes. It has no threads.
std::unique_ptr<MLIRContext> createContext();

/// Reads one input, and prints diagnostics with their source lines on standard
/// error.
class Session {
public:
  /// `jobs` threads at most, or one for each core if it is 0. It makes its own
  /// context unless it is lent one of `createContext`.
  explicit Session(unsigned jobs, MLIRContext *lent = nullptr);
  ~Session();

  /// Reads and verifies text or bytecode; `-` is standard input. The module
  /// lives as long as the session, and is null after an error.
  ModuleOp load(StringRef path);
  ModuleOp load(std::unique_ptr<llvm::MemoryBuffer> source);

  /// For an error that has no place in the IR.
  InFlightDiagnostic emitError();

  struct Shortened {
    std::string message;
    bool quotesLine;
  };
  /// A line of weights may be megabytes long, so it goes unquoted.
  Shortened shorten(Diagnostic &diagnostic);

  MLIRContext *getContext() { return &context; }
  llvm::SourceMgr &getSources() { return *sources; }

private:
  LogicalResult printIfLong(Diagnostic &diagnostic);

  llvm::DefaultThreadPool threads;
  std::unique_ptr<MLIRContext> ownContext;
  MLIRContext &context;
  std::shared_ptr<llvm::SourceMgr> sources;
  SourceMgrDiagnosticHandler printer;
  ScopedDiagnosticHandler longPrinter;
  OwningOpRef<ModuleOp> module;
};

} // namespace mlir::kl

#endif
