#include "Reply.h"

using namespace klpy;

py::str klpy::decode(const std::string &text) {
  return own(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

void Reply::keepDiagnostic(void *self, const KlDiagnostic *diagnostic) {
  from(self).diagnostics.push_back({diagnostic->severity, diagnostic->file,
                                    diagnostic->line, diagnostic->column,
                                    diagnostic->message, diagnostic->text});
}

void Reply::keepOutput(void *self, KlBytes output) {
  from(self).output.assign(output.data, output.size);
}

static const char *getName(KlSeverity severity) {
  constexpr const char *names[] = {"error", "warning", "note", "remark"};
  return names[severity];
}

static py::object getExceptionType(KlStatus status, const py::module_ &errors) {
  auto borrow = py::reinterpret_borrow<py::object>;
  switch (status) {
  case KlSuccess:
    break;
  case KlCompileError:
    return errors.attr("CompileError");
  case KlTypeError:
    return borrow(PyExc_TypeError);
  case KlValueError:
    return borrow(PyExc_ValueError);
  case KlOverflowError:
    return borrow(PyExc_OverflowError);
  case KlRuntimeError:
    return errors.attr("LaunchError");
  case KlSimulatorError:
    return errors.attr("SimulatorError");
  }
  return py::none();
}

void Reply::report(KlStatus status) {
  py::module_ errors = py::module_::import("kernellaunch._errors");
  py::list all;
  for (const Diagnostic &diagnostic : diagnostics)
    all.append(errors.attr("Diagnostic")(
        getName(diagnostic.severity), decode(diagnostic.file), diagnostic.line,
        diagnostic.column, decode(diagnostic.message),
        decode(diagnostic.text)));
  errors.attr("report")(getExceptionType(status, errors), all);
}
