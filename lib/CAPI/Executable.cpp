#include "KernelLaunch/Execution/Executable.h"

using namespace mlir;
using namespace mlir::kl;

static KlExecutable *wrap(std::unique_ptr<Executable> executable) {
  return reinterpret_cast<KlExecutable *>(executable.release());
}
static Executable &unwrap(KlExecutable *executable) {
  return *reinterpret_cast<Executable *>(executable);
}
static const Executable &unwrap(const KlExecutable *executable) {
  return *reinterpret_cast<const Executable *>(executable);
}

static std::vector<std::string> copy(KlStrings strings) {
  return {strings.items, strings.items + strings.count};
}

KlExecutable *klCompile(KlSource source, const KlOptions *options,
                        const KlCallbacks *callbacks) {
  return wrap(Executable::create(
      {.source = {source.bytes.data, source.bytes.size},
       .sourceName = source.name,
       .targets = copy(options->targets),
       .device = options->device,
       .deviceLibraries = copy(options->deviceLibraries),
       .hostLibraries = copy(options->hostLibraries),
       .hasLineTables = options->hasLineTables,
       .hasChecks = !options->skipsChecks,
       .optimizes = !options->skipsOptimization,
       .floats = chooseFloats(options->contractsFloats, options->hasFastMath),
       .usesCache = !options->skipsCache},
      *callbacks));
}

void klExecutableDestroy(KlExecutable *executable) {
  delete reinterpret_cast<Executable *>(executable);
}

const char *klExecutableGetTargets(const KlExecutable *executable) {
  return unwrap(executable).getTargets().c_str();
}

static Output convert(KlOutput output) {
  switch (output) {
  case KlObject:
    return Output::Object;
  case KlSharedLibrary:
    return Output::SharedLibrary;
  case KlHostLLVM:
    return Output::HostLLVM;
  case KlDeviceLLVM:
    return Output::DeviceLLVM;
  case KlAssembly:
    return Output::Assembly;
  case KlHeader:
    return Output::Header;
  }
  llvm_unreachable("unknown output kind");
}

KlStatus klExecutableEmit(KlExecutable *executable, KlOutput output,
                          const KlCallbacks *callbacks) {
  return unwrap(executable).emit(convert(output), *callbacks);
}

void klExecutableSerialize(KlExecutable *executable,
                           const KlCallbacks *callbacks) {
  sendOutput(*callbacks, unwrap(executable).serialize());
}

KlExecutable *klExecutableDeserialize(KlBytes bytes,
                                      const KlCallbacks *callbacks) {
  return wrap(Executable::deserialize({bytes.data, bytes.size}, *callbacks));
}

size_t klExecutableCountEntries(const KlExecutable *executable) {
  return unwrap(executable).getEntries().size();
}

KlEntry klExecutableGetEntry(const KlExecutable *executable, size_t entry) {
  const Signature &signature = unwrap(executable).getEntries()[entry];
  return {signature.name.c_str(), signature.isKernel,
          signature.arguments.size(), signature.results.size()};
}

KlSlot klExecutableGetSlot(const KlExecutable *executable, size_t entry,
                           size_t slot) {
  const Signature &signature = unwrap(executable).getEntries()[entry];
  size_t arguments = signature.arguments.size();
  const Slot &found = slot < arguments ? signature.arguments[slot]
                                       : signature.results[slot - arguments];
  return {found.name.c_str(), found.form.type.c_str(), found.isWritten};
}

KlStatus klExecutableGetResources(KlExecutable *executable, size_t entry,
                                  KlResources *resources,
                                  const KlCallbacks *callbacks) {
  return unwrap(executable).getResources(entry, *resources, *callbacks);
}

KlStatus klCall(KlExecutable *executable, size_t entry, const KlLaunch *launch,
                const KlValue *arguments, size_t count,
                const KlCallbacks *callbacks) {
  return unwrap(executable)
      .call(entry, *launch, {arguments, count}, *callbacks);
}

void klAllocationRelease(KlAllocation *allocation) { release(allocation); }
