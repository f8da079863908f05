#ifndef KERNELLAUNCH_PYTHON_NATIVE_LAUNCH_H
#define KERNELLAUNCH_PYTHON_NATIVE_LAUNCH_H

#include "Reply.h"

namespace klpy {

/// Owns a handle of the C API.
template <typename Opaque, void (*Destroy)(Opaque *)>
struct Owner {
  struct Deleter {
    void operator()(Opaque *opaque) const { Destroy(opaque); }
  };
  std::unique_ptr<Opaque, Deleter> handle;
};

using Executable = Owner<KlExecutable, klExecutableDestroy>;

/// Adds the types that launch kernels and call host functions.
void bindCalls(py::module_ &module);

} // namespace klpy

#endif
