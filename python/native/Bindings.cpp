// `kernellaunch._native`: the C API, one function for one.

#include "Arguments.h"
#include "Launch.h"
#include "Results.h"

#include <pybind11/native_enum.h>
#include <pybind11/stl.h>

using namespace klpy;
using Module = Owner<KlModule, klModuleDestroy>;
using Strings = std::vector<std::string>;

/// For a call that returns a handle, which is null after an error.
template <typename Result, typename Call>
static Result create(Call call) {
  Result result;
  Reply().await([&](const KlCallbacks *callbacks) {
    result.handle.reset(call(callbacks));
    return result.handle ? KlSuccess : KlCompileError;
  });
  return result;
}

static KlBytes toBytes(std::string_view text) {
  return {text.data(), text.size()};
}

static std::vector<const char *> getPointers(const Strings &strings) {
  std::vector<const char *> pointers;
  pointers.reserve(strings.size());
  for (const std::string &text : strings)
    pointers.push_back(text.c_str());
  return pointers;
}

static void bindModule(py::module_ &module) {
  py::native_enum<KlFormat>(module, "Format", "enum.Enum")
      .value("TEXT", KlText)
      .value("TEXT_WITH_LOCATIONS", KlTextWithLocations)
      .value("GENERIC", KlGenericText)
      .value("GENERIC_WITH_LOCATIONS", KlGenericTextWithLocations)
      .value("BYTECODE", KlBytecode)
      .finalize();
  py::class_<Module>(module, "Module")
      .def(py::init([](std::string_view source, const std::string &name) {
        return create<Module>([&](const KlCallbacks *callbacks) {
          return klModuleParse({toBytes(source), name.c_str()}, callbacks);
        });
      }))
      .def("verify",
           [](Module &self) {
             Reply().await([&](const KlCallbacks *callbacks) {
               return klModuleVerify(self.handle.get(), callbacks);
             });
           })
      .def("run",
           [](Module &self, const std::string &pipeline) {
             Reply().await([&](const KlCallbacks *callbacks) {
               return klModuleRunPasses(self.handle.get(), pipeline.c_str(),
                                        callbacks);
             });
           })
      .def("write", [](Module &self, KlFormat format) {
        return Reply().await([&](const KlCallbacks *callbacks) {
          return klModuleWrite(self.handle.get(), format, callbacks);
        });
      });
}

static Executable compile(std::string_view source, const std::string &name,
                          const Strings &targets, KlDevice device,
                          const Strings &deviceLibraries,
                          const Strings &hostLibraries, bool hasLineTables,
                          bool contractsFloats, bool hasFastMath,
                          bool hasChecks, bool optimizes, bool usesCache) {
  std::vector<const char *> chips = getPointers(targets);
  std::vector<const char *> bitcode = getPointers(deviceLibraries);
  std::vector<const char *> shared = getPointers(hostLibraries);
  KlOptions options = {.targets = {chips.data(), chips.size()},
                       .device = device,
                       .deviceLibraries = {bitcode.data(), bitcode.size()},
                       .hostLibraries = {shared.data(), shared.size()},
                       .hasLineTables = hasLineTables,
                       .contractsFloats = contractsFloats,
                       .hasFastMath = hasFastMath,
                       .skipsChecks = !hasChecks,
                       .skipsOptimization = !optimizes,
                       .skipsCache = !usesCache};
  return create<Executable>([&](const KlCallbacks *callbacks) {
    return klCompile({toBytes(source), name.c_str()}, &options, callbacks);
  });
}

static KlEntry getEntry(const Executable &self, size_t index) {
  if (index >= klExecutableCountEntries(self.handle.get()))
    throw py::index_error("there is no such entry");
  return klExecutableGetEntry(self.handle.get(), index);
}

/// The name, type and whether it is written, of each argument and result.
static py::tuple getSlots(const Executable &self, size_t index) {
  KlEntry entry = getEntry(self, index);
  py::list arguments;
  py::list results;
  for (size_t number = 0; number < entry.argumentCount + entry.resultCount;
       ++number) {
    KlSlot slot = klExecutableGetSlot(self.handle.get(), index, number);
    (number < entry.argumentCount ? arguments : results)
        .append(py::make_tuple(decode(slot.name), decode(slot.type),
                               slot.isWritten));
  }
  return py::make_tuple(arguments, results);
}

static py::list getEntries(const Executable &self) {
  py::list entries;
  for (size_t index = 0; index < klExecutableCountEntries(self.handle.get());
       ++index) {
    KlEntry entry = getEntry(self, index);
    entries.append(py::make_tuple(decode(entry.name), entry.isKernel));
  }
  return entries;
}

static py::tuple getResources(Executable &self, size_t index) {
  getEntry(self, index);
  KlResources resources = {};
  Reply().await([&](const KlCallbacks *callbacks) {
    return klExecutableGetResources(self.handle.get(), index, &resources,
                                    callbacks);
  });
  return py::make_tuple(resources.registers, resources.sharedBytes);
}

static void bindExecutable(py::module_ &module) {
  py::native_enum<KlDevice>(module, "Device", "enum.Enum")
      .value("auto", KlAnyDevice)
      .value("gpu", KlGPU)
      .value("sim", KlSimulator)
      .finalize();
  py::native_enum<KlOutput>(module, "Output", "enum.Enum")
      .value("OBJECT", KlObject)
      .value("SHARED_LIBRARY", KlSharedLibrary)
      .value("HOST_LLVM", KlHostLLVM)
      .value("DEVICE_LLVM", KlDeviceLLVM)
      .value("ASSEMBLY", KlAssembly)
      .value("HEADER", KlHeader)
      .finalize();
  py::class_<Executable>(module, "Executable")
      .def("targets",
           [](const Executable &self) {
             return klExecutableGetTargets(self.handle.get());
           })
      .def("entries", getEntries)
      .def("slots", getSlots)
      .def("resources", getResources)
      .def("emit",
           [](Executable &self, KlOutput output) {
             return Reply().await([&](const KlCallbacks *callbacks) {
               return klExecutableEmit(self.handle.get(), output, callbacks);
             });
           })
      .def(py::pickle(
          [](const Executable &self) {
            return Reply().await([&](const KlCallbacks *callbacks) {
              klExecutableSerialize(self.handle.get(), callbacks);
              return KlSuccess;
            });
          },
          [](const py::bytes &state) {
            KlBytes bytes = toBytes(state);
            return create<Executable>([&](const KlCallbacks *callbacks) {
              return klExecutableDeserialize(bytes, callbacks);
            });
          }));
  module.def("compile", compile);
}

PYBIND11_MODULE(_native, module) {
  if (klGetAPIVersion() != KL_API_VERSION)
    throw py::import_error("libKernelLaunch is from another release");
  module.attr("version") = klGetVersion();
  module.def("add_cuda_root", klAddCUDARoot);
  module.def("run_tool", [](const Strings &arguments) {
    std::vector<const char *> argv = getPointers(arguments);
    argv.push_back(nullptr);
    return klRunTool(static_cast<int>(arguments.size()),
                     const_cast<char **>(argv.data()));
  });
  bindModule(module);
  bindExecutable(module);
  bindProtocols(module);
  bindCalls(module);
  bindArray(module);
}
