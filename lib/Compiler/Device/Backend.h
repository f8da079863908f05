// What the compiler asks of a kind of device: NVIDIA, AMD or the simulator.

#ifndef KERNELLAUNCH_LIB_COMPILER_DEVICE_BACKEND_H
#define KERNELLAUNCH_LIB_COMPILER_DEVICE_BACKEND_H

#include "CodeGen/CodeGen.h"
#include "KernelLaunch/Compiler/Compiler.h"

namespace mlir::kl {

/// One shard, compiled for one chip.
struct DeviceCode {
  const Chip *chip = nullptr;
  std::string binary;
  /// PTX or other text, if it is wanted.
  std::string text;
  unsigned ptxVersion = 0;
  /// Whether `binary` is a whole fat binary.
  bool isFat = false;
};

/// Its functions are called from many threads at once.
class Backend {
public:
  explicit Backend(const CompileOptions &options) : options(options) {}
  virtual ~Backend() = default;

  /// Whether every location in a shard affects its code.
  virtual bool showsLocations() const { return options.hasLineTables; }

  /// What else the code depends on, besides the shard's contents and the
  /// options.
  virtual std::string describe(gpu::GPUModuleOp shard) const { return {}; }

  /// Whether another program finishes an object's code.
  virtual bool waitsForAssembler() const { return false; }

  /// Lowers and compiles `shard`. For `Output::Object`, makes what `link`
  /// needs, and for `Output::Resources`, a binary and the assembler's log.
  /// Calls `meanwhile` if it comes to wait for that assembler.
  virtual FailureOr<DeviceCode>
  compile(gpu::GPUModuleOp shard, const Chip &chip, Output output,
          function_ref<void()> meanwhile) const = 0;

  /// The image of one shard, from its code for each chip.
  virtual std::string link(MutableArrayRef<DeviceCode> codes) const = 0;

protected:
  const CompileOptions &options;
};

// Each is null after an error in the options.

std::unique_ptr<Backend> createNVIDIABackend(const CompileOptions &options,
                                             MLIRContext *context);
std::unique_ptr<Backend> createAMDBackend(const CompileOptions &options,
                                          MLIRContext *context);
std::unique_ptr<Backend> createSimulatorBackend(const CompileOptions &options,
                                                const llvm::Triple &host,
                                                bool isAheadOfTime);

/// The backend of the chips' vendor.
std::unique_ptr<Backend> createGPUBackend(const CompileOptions &options,
                                          MLIRContext *context);

/// Inserts what lowering and translating device code for `vendor` needs.
void insertDeviceDialects(DialectRegistry &registry, Vendor vendor);

struct DeviceTranslation {
  unsigned ptxVersion = 0;
  bool hasLineTables = false;
  bool statesLanes = false;
};

/// Lowers a shard and translates it for `chip`: the IR that the vendor's back
/// end and the simulator both start from.
LogicalResult translateDevice(CodeGen &code, const Chip &chip,
                              const DeviceTranslation &how);

/// Finishes optimised device code as the text that `output` asks for.
FailureOr<DeviceCode> emitText(CodeGen &code, const Chip &chip, Output output);

/// The message for a device function that nothing defines.
std::string explainUndefined(StringRef name);

llvm::Triple getDeviceTriple(Vendor vendor);

} // namespace mlir::kl

#endif
