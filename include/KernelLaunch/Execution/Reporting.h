// Passes diagnostics to the callbacks of the C API.

#ifndef KERNELLAUNCH_EXECUTION_REPORTING_H
#define KERNELLAUNCH_EXECUTION_REPORTING_H

#include "KernelLaunch-c/KernelLaunch.h"
#include "KernelLaunch/Compiler/Session.h"
#include "KernelLaunch/Execution/Signature.h"

namespace mlir::kl {

SourcePlace getPlace(Location loc);

/// Reports an error that no MLIR context knows of, and returns `status`.
KlStatus reportError(const KlCallbacks &callbacks, KlStatus status,
                     const SourcePlace &place, const Twine &message);

void sendOutput(const KlCallbacks &callbacks, StringRef output);

/// Takes over a session's diagnostics while it exists.
class DiagnosticForwarder {
public:
  DiagnosticForwarder(Session &session, const KlCallbacks &callbacks);

private:
  void forward(Diagnostic &diagnostic);

  Session &session;
  const KlCallbacks &callbacks;
  std::string text;
  llvm::raw_string_ostream stream;
  SourceMgrDiagnosticHandler printer;
  ScopedDiagnosticHandler handler;
};

/// `Session::load`, which here survives bytecode that crashes MLIR's reader.
ModuleOp loadSource(Session &session, KlSource source);

} // namespace mlir::kl

#endif
