#include "KernelLaunch/Execution/Reporting.h"

#include "KernelLaunch/Compiler/Crashes.h"

using namespace mlir;
using namespace mlir::kl;

SourcePlace mlir::kl::getPlace(Location loc) {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  if (!place)
    return {};
  return {place.getFilename().str(), place.getLine(), place.getColumn()};
}

static void send(const KlCallbacks &callbacks, KlSeverity severity,
                 const SourcePlace &place, const std::string &message,
                 const std::string &text) {
  KlDiagnostic diagnostic = {severity,     place.file.c_str(), place.line,
                             place.column, message.c_str(),    text.c_str()};
  if (callbacks.onDiagnostic)
    callbacks.onDiagnostic(callbacks.user, &diagnostic);
}

KlStatus mlir::kl::reportError(const KlCallbacks &callbacks, KlStatus status,
                               const SourcePlace &place, const Twine &message) {
  std::string text;
  if (!place.file.empty())
    text = (place.file + ":" + Twine(place.line) + ":" + Twine(place.column) +
            ": ")
               .str();
  send(callbacks, KlError, place, message.str(),
       (text + "error: " + message + "\n").str());
  return status;
}

void mlir::kl::sendOutput(const KlCallbacks &callbacks, StringRef output) {
  if (callbacks.onOutput)
    callbacks.onOutput(callbacks.user, {output.data(), output.size()});
}

DiagnosticForwarder::DiagnosticForwarder(Session &session,
                                         const KlCallbacks &callbacks)
    : session(session), callbacks(callbacks), stream(text),
      printer(session.getSources(), session.getContext(), stream),
      handler(session.getContext(), [this](Diagnostic &diagnostic) {
        forward(diagnostic);
        for (Diagnostic &note : diagnostic.getNotes())
          forward(note);
      }) {}

static KlSeverity convert(DiagnosticSeverity severity) {
  switch (severity) {
  case DiagnosticSeverity::Error:
    return KlError;
  case DiagnosticSeverity::Warning:
    return KlWarning;
  case DiagnosticSeverity::Note:
    return KlNote;
  case DiagnosticSeverity::Remark:
    return KlRemark;
  }
  llvm_unreachable("unknown severity");
}

void DiagnosticForwarder::forward(Diagnostic &diagnostic) {
  Location loc = diagnostic.getLocation();
  auto [message, quotesLine] = session.shorten(diagnostic);
  text.clear();
  printer.emitDiagnostic(loc, message, diagnostic.getSeverity(), quotesLine);
  send(callbacks, convert(diagnostic.getSeverity()), getPlace(loc), message,
       text);
}

ModuleOp mlir::kl::loadSource(Session &session, KlSource source) {
  OwningOpRef<ModuleOp> culprit = ModuleOp::create(
      FileLineColLoc::get(session.getContext(), source.name, 0, 0));
  ModuleOp module;
  (void)runGuarded(*culprit, [&] {
    module = session.load(llvm::MemoryBuffer::getMemBufferCopy(
        {source.bytes.data, source.bytes.size}, source.name));
    return success();
  });
  return module;
}
