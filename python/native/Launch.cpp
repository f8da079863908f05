// `kernel[grid, block](*args)` and `function(*args)`. These types fill Python's
// slots themselves, since pybind11's dispatch costs more than the whole launch.

#include "Launch.h"

#include "Arguments.h"
#include "Results.h"

#include <structmember.h>

using namespace klpy;

namespace {
/// A kernel or a host function.
struct Entry {
  PyObject base;
  PyObject *owner;
  KlExecutable *executable;
  size_t index;
};

/// A kernel with its configuration.
struct Launch {
  PyObject base;
  vectorcallfunc call;
  Entry *kernel;
  KlLaunch shape;
  bool hasStream;
};
} // namespace

static PyTypeObject *launchType = nullptr;

/// Runs `body` for a slot, which reports failure as null.
template <typename Body>
static PyObject *translateExceptions(Body body) {
  try {
    return body();
  } catch (const std::exception &) {
    py::detail::try_translate_exceptions();
    return nullptr;
  }
}

//===----------------------------------------------------------------------===//
// Configurations
//===----------------------------------------------------------------------===//

[[noreturn, gnu::cold]] static void
refuseSize(const char *what, PyObject *object, int64_t least) {
  PyErr_Clear();
  PyErr_Format(PyIndex_Check(object) ? PyExc_ValueError : PyExc_TypeError,
               "%s has %R, but needs integers from %d to 2**32 - 1", what,
               object, static_cast<int>(least));
  throw py::error_already_set();
}

static int64_t readSize(const char *what, PyObject *object, int64_t least) {
  int overflow = 0;
  int64_t size = PyLong_AsLongLongAndOverflow(object, &overflow);
  if (size < least || size > UINT32_MAX)
    refuseSize(what, object, least);
  return size;
}

static void readDims(const char *what, PyObject *object, int64_t least,
                     int64_t (&dims)[3]) {
  dims[1] = dims[2] = 1;
  if (!PyTuple_Check(object) && !PyList_Check(object)) {
    dims[0] = readSize(what, object, least);
    return;
  }
  py::object sizes = own(PySequence_Tuple(object));
  Py_ssize_t count = PyTuple_GET_SIZE(sizes.ptr());
  if (count < 1 || count > 3)
    throw py::value_error(std::string(what) + " needs one to three dims, got " +
                          std::to_string(count));
  for (Py_ssize_t dim = 0; dim < count; ++dim)
    dims[dim] = readSize(what, PyTuple_GET_ITEM(sizes.ptr(), dim), least);
}

static void setStream(Launch &launch, PyObject *stream) {
  launch.hasStream = stream != Py_None;
  launch.shape.stream = launch.hasStream ? readStream(stream) : nullptr;
}

static void setOption(Launch &launch, std::string_view name, PyObject *value) {
  auto isTrue = [&] {
    return static_cast<bool>(
        py::bool_(py::reinterpret_borrow<py::object>(value)));
  };
  if (name == "stream")
    setStream(launch, value);
  else if (name == "shared")
    launch.shape.sharedBytes = readSize("shared", value, 0);
  else if (name == "cluster" && value != Py_None)
    readDims("the cluster", value, 1, launch.shape.cluster);
  else if (name == "cooperative")
    launch.shape.isCooperative = isTrue();
  else if (name == "programmatic")
    launch.shape.isProgrammatic = isTrue();
  else if (name != "cluster")
    throw py::type_error("a launch has no option '" + std::string(name) +
                         "'; it takes shared, stream, cluster, cooperative and "
                         "programmatic");
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

static void call(const Entry &entry, Launch &launch,
                 std::span<PyObject *const> objects, Reply &reply) {
  Arguments arguments(objects, launch.hasStream
                                   ? std::optional(launch.shape.stream)
                                   : std::nullopt);
  launch.shape.stream = arguments.getStream();
  reply.finish(klCall(entry.executable, entry.index, &launch.shape,
                      arguments.getValues(), objects.size(), &reply.callbacks));
}

static PyObject *launchKernel(PyObject *self, PyObject *const *objects,
                              size_t flaggedCount, PyObject *names) {
  return translateExceptions([&] {
    // Other threads may be using the original.
    Launch launch = *reinterpret_cast<Launch *>(self);
    size_t count = PyVectorcall_NARGS(flaggedCount);
    for (Py_ssize_t index = 0; names && index < PyTuple_GET_SIZE(names);
         ++index)
      setOption(launch,
                py::cast<std::string_view>(PyTuple_GET_ITEM(names, index)),
                objects[count + index]);
    Reply reply;
    call(*launch.kernel, launch, {objects, count}, reply);
    Py_RETURN_NONE;
  });
}

static PyObject *configureKernel(PyObject *self, PyObject *key) {
  return translateExceptions([&] {
    Py_ssize_t count = PyTuple_Check(key) ? PyTuple_GET_SIZE(key) : 1;
    if (count < 2 || count > 4)
      throw py::type_error("a launch is kernel[grid, block], to which shared "
                           "and stream may be added");
    Launch *launch = PyObject_New(Launch, launchType);
    py::object result = own(reinterpret_cast<PyObject *>(launch));
    launch->call = launchKernel;
    launch->kernel = reinterpret_cast<Entry *>(Py_NewRef(self));
    launch->shape = {};
    launch->hasStream = false;
    readDims("the grid", PyTuple_GET_ITEM(key, 0), 0, launch->shape.grid);
    // The block of an empty grid may have been sized from the same empty input.
    readDims("the block", PyTuple_GET_ITEM(key, 1), 0, launch->shape.block);
    if (count > 2)
      setOption(*launch, "shared", PyTuple_GET_ITEM(key, 2));
    if (count > 3)
      setStream(*launch, PyTuple_GET_ITEM(key, 3));
    return result.release().ptr();
  });
}

static PyObject *refuseDirectCall(PyObject *, PyObject *, PyObject *) {
  PyErr_SetString(PyExc_TypeError,
                  "a kernel is launched as kernel[grid, block](...)");
  return nullptr;
}

static PyObject *callFunction(PyObject *self, PyObject *objects,
                              PyObject *options) {
  return translateExceptions([&] {
    if (options && PyDict_GET_SIZE(options) != 0)
      throw py::type_error("a host function takes only positional arguments");
    const Entry &entry = *reinterpret_cast<Entry *>(self);
    Launch launch = {};
    Results results(entry.owner, objects);
    call(entry, launch,
         {PySequence_Fast_ITEMS(objects),
          static_cast<size_t>(PyTuple_GET_SIZE(objects))},
         results);
    return results.take().release().ptr();
  });
}

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

static PyObject *createEntry(PyTypeObject *type, PyObject *arguments,
                             PyObject *) {
  return translateExceptions([&] {
    // A subclass's constructor may take more.
    auto given = py::reinterpret_borrow<py::tuple>(arguments);
    py::object owner = given[0];
    auto index = given[1].cast<size_t>();
    KlExecutable *executable = owner.cast<Executable &>().handle.get();
    if (index >= klExecutableCountEntries(executable))
      throw py::index_error("there is no such entry");
    py::object result = own(type->tp_alloc(type, 0));
    auto &entry = *reinterpret_cast<Entry *>(result.ptr());
    entry.owner = owner.release().ptr();
    entry.executable = executable;
    entry.index = index;
    return result.release().ptr();
  });
}

template <typename Object, auto Member>
static void destroy(PyObject *self) {
  PyTypeObject *type = Py_TYPE(self);
  Py_DECREF(reinterpret_cast<Object *>(self)->*Member);
  type->tp_free(self);
  Py_DECREF(type);
}

template <typename Function>
static PyType_Slot fill(int slot, Function *function) {
  return {slot, reinterpret_cast<void *>(function)};
}

static py::object makeType(const char *name, int bytes, unsigned flags,
                           std::vector<PyType_Slot> slots) {
  slots.emplace_back();
  PyType_Spec spec = {name, bytes, 0, flags, slots.data()};
  return own(PyType_FromSpec(&spec));
}

void klpy::bindCalls(py::module_ &module) {
  PyType_Slot create = fill(Py_tp_new, createEntry);
  PyType_Slot release = fill(Py_tp_dealloc, destroy<Entry, &Entry::owner>);
  module.attr("Kernel") = makeType(
      "kernellaunch._native.Kernel", sizeof(Entry), Py_TPFLAGS_BASETYPE,
      {create, release, fill(Py_mp_subscript, configureKernel),
       fill(Py_tp_call, refuseDirectCall)});
  module.attr("Function") = makeType(
      "kernellaunch._native.Function", sizeof(Entry), Py_TPFLAGS_BASETYPE,
      {create, release, fill(Py_tp_call, callFunction)});

  static PyMemberDef members[] = {
      {"__vectorcalloffset__", T_PYSSIZET, offsetof(Launch, call), READONLY},
      {}};
  py::object launch = makeType(
      "kernellaunch.Launch", sizeof(Launch),
      Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_IMMUTABLETYPE |
          Py_TPFLAGS_DISALLOW_INSTANTIATION,
      {fill(Py_tp_dealloc, destroy<Launch, &Launch::kernel>),
       fill(Py_tp_call, PyVectorcall_Call), fill(Py_tp_members, members)});
  module.attr("Launch") = launch;
  launchType = reinterpret_cast<PyTypeObject *>(launch.release().ptr());
}
