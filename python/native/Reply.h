// Gathers what one call of the C API says, and turns it into Python's terms.

#ifndef KERNELLAUNCH_PYTHON_NATIVE_REPLY_H
#define KERNELLAUNCH_PYTHON_NATIVE_REPLY_H

#include "KernelLaunch-c/KernelLaunch.h"

#include <pybind11/pybind11.h>

namespace klpy {

namespace py = pybind11;

class Reply {
public:
  Reply() = default;
  Reply(const Reply &) = delete;
  Reply &operator=(const Reply &) = delete;

  /// Lets other threads run until `finish`.
  void releaseGIL() { thread = PyEval_SaveThread(); }
  void acquireGIL() {
    if (thread)
      PyEval_RestoreThread(std::exchange(thread, nullptr));
  }

  /// Raises for a failure, and passes warnings on.
  void finish(KlStatus status) {
    acquireGIL();
    if (status != KlSuccess || !diagnostics.empty())
      report(status);
  }

  /// Makes the call without the GIL, and finishes. Returns the output.
  template <typename Call>
  py::bytes await(Call call) {
    releaseGIL();
    finish(call(&callbacks));
    return output;
  }

  KlCallbacks callbacks = {
      .user = this,
      .onDiagnostic = keepDiagnostic,
      .onOutput = keepOutput,
      .beforeWaiting = [](void *self) { from(self).releaseGIL(); }};

protected:
  static Reply &from(void *user) { return *static_cast<Reply *>(user); }

private:
  struct Diagnostic {
    KlSeverity severity;
    std::string file;
    unsigned line;
    unsigned column;
    std::string message;
    std::string text;
  };

  static void keepDiagnostic(void *self, const KlDiagnostic *diagnostic);
  static void keepOutput(void *self, KlBytes output);
  void report(KlStatus status);

  PyThreadState *thread = nullptr;
  std::vector<Diagnostic> diagnostics;
  std::string output;
};

/// Names and messages may quote any bytes of the input.
py::str decode(const std::string &text);

/// For the result of a function of Python's that returns null on failure.
inline py::object own(PyObject *result) {
  if (!result)
    throw py::error_already_set();
  return py::reinterpret_steal<py::object>(result);
}

} // namespace klpy

#endif
