// A host function's results as Python objects.

#ifndef KERNELLAUNCH_PYTHON_NATIVE_RESULTS_H
#define KERNELLAUNCH_PYTHON_NATIVE_RESULTS_H

#include "Reply.h"

namespace klpy {

class Results : public Reply {
public:
  /// Arrays keep `executable` alive, and `arguments` if they may be views.
  Results(py::handle executable, py::handle arguments);

  /// None, the one result, or a tuple.
  py::object take();

private:
  static void keep(void *self, const KlValue *result);
  py::object convert(const KlValue &value);

  py::handle executable;
  py::handle arguments;
  py::list values;
  /// An exception cannot pass through the library.
  std::exception_ptr failure;
};

void bindArray(py::module_ &module);

} // namespace klpy

#endif
