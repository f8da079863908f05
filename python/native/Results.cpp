#include "Results.h"

#include "Launch.h"

#include <dlpack/dlpack.h>
#include <pybind11/complex.h>

using namespace klpy;

namespace {
/// A returned memref, which frameworks take through DLPack.
class Array {
public:
  Array(const KlArray &array, py::object lender)
      : shape(array.shape, array.shape + array.rank),
        strides(array.strides, array.strides + array.rank),
        tensor{array.data,
               {static_cast<DLDeviceType>(array.memory), array.device},
               array.rank,
               {array.code, static_cast<uint8_t>(array.bits), /*lanes=*/1},
               shape.data(),
               strides.data()},
        isReadOnly(array.isReadOnly), lender(std::move(lender)) {
    allocation.handle.reset(array.allocation);
  }

  std::vector<int64_t> shape;
  std::vector<int64_t> strides;
  DLTensor tensor;
  bool isReadOnly;

private:
  /// Declared first, so that it outlives the allocation.
  py::object lender;
  Owner<KlAllocation, klAllocationRelease> allocation;
};
} // namespace

template <typename Managed>
constexpr const char *capsuleName =
    std::is_same_v<Managed, DLManagedTensor> ? "dltensor"
                                             : "dltensor_versioned";

template <typename Managed>
static py::object makeCapsule(Managed fields, py::object array) {
  fields.manager_ctx = array.release().ptr();
  fields.deleter = [](Managed *self) {
    if (Py_IsInitialized()) {
      py::gil_scoped_acquire acquire;
      Py_DECREF(self->manager_ctx);
    }
    delete self;
  };
  return own(PyCapsule_New(
      new Managed(fields), capsuleName<Managed>, [](PyObject *capsule) {
        // A consumer renames the capsule, and calls the deleter itself.
        if (!PyCapsule_IsValid(capsule, capsuleName<Managed>))
          return;
        auto *managed = static_cast<Managed *>(
            PyCapsule_GetPointer(capsule, capsuleName<Managed>));
        managed->deleter(managed);
      }));
}

static py::tuple getDevice(const Array &array) {
  return py::make_tuple(static_cast<int>(array.tensor.device.device_type),
                        array.tensor.device.device_id);
}

static py::object exportArray(const py::object &self, const py::object &,
                              const py::object &maxVersion,
                              const py::object &device,
                              const py::object &copy) {
  const auto &array = self.cast<const Array &>();
  if (py::bool_(copy) || !(device.is_none() || device.equal(getDevice(array))))
    throw py::buffer_error("a result can be shared, but not copied or moved");
  if (maxVersion.is_none() ||
      maxVersion[py::int_(0)].cast<int>() < DLPACK_MAJOR_VERSION) {
    if (array.isReadOnly)
      throw py::buffer_error("a read-only result needs DLPack 1.0");
    return makeCapsule(DLManagedTensor{array.tensor}, self);
  }
  return makeCapsule(
      DLManagedTensorVersioned{
          .version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION},
          .flags = array.isReadOnly ? DLPACK_FLAG_BITMASK_READ_ONLY : 0,
          .dl_tensor = array.tensor},
      self);
}

void klpy::bindArray(py::module_ &module) {
  py::class_<Array>(module, "Array",
                    "A memref that a host function returned. Give it to any "
                    "framework's `from_dlpack`, or to another call.")
      .def_property_readonly("shape",
                             [](const Array &array) {
                               py::list sizes;
                               for (int64_t size : array.shape)
                                 sizes.append(size);
                               return py::tuple(sizes);
                             })
      .def("__dlpack_device__", getDevice)
      .def("__dlpack__", exportArray, py::kw_only(),
           py::arg("stream") = py::none(), py::arg("max_version") = py::none(),
           py::arg("dl_device") = py::none(), py::arg("copy") = py::none())
      .def("__array__", [](const py::object &self, const py::args &arguments,
                           const py::kwargs &options) {
        return py::module_::import("numpy").attr("from_dlpack")(self).attr(
            "__array__")(*arguments, **options);
      });
}

Results::Results(py::handle executable, py::handle arguments)
    : executable(executable), arguments(arguments) {
  callbacks.onResult = keep;
}

py::object Results::convert(const KlValue &value) {
  switch (value.kind) {
  case KlValueSigned:
    return py::int_(value.signedInteger);
  case KlValueUnsigned:
    return py::int_(value.unsignedInteger);
  case KlValueBool:
    return py::bool_(value.signedInteger != 0);
  case KlValueFloat:
    return py::float_(value.real);
  case KlValueBytes:
    return py::bytes(value.bytes.data, value.bytes.size);
  case KlValueComplex:
    return py::cast(
        std::complex(value.list.items[0].real, value.list.items[1].real));
  case KlValueList: {
    py::tuple members(value.list.count);
    for (size_t index = 0; index < value.list.count; ++index)
      members[index] = convert(value.list.items[index]);
    return members;
  }
  case KlValueArray:
    return py::cast(std::make_unique<Array>(
        value.array,
        py::make_tuple(executable,
                       value.array.allocation ? py::none() : arguments)));
  default:
    return py::none();
  }
}

void Results::keep(void *self, const KlValue *result) {
  auto &results = static_cast<Results &>(from(self));
  results.acquireGIL();
  try {
    results.values.append(results.convert(*result));
  } catch (...) {
    results.failure = std::current_exception();
  }
}

py::object Results::take() {
  if (failure)
    std::rethrow_exception(failure);
  if (values.empty())
    return py::none();
  return values.size() == 1 ? py::object(values[0]) : py::tuple(values);
}
