// What host lowering adds to the module: strings, kernel keys, and the
// functions that its calls need.

#ifndef KERNELLAUNCH_LIB_CONVERSION_KLTORUNTIME_HOSTMODULE_H
#define KERNELLAUNCH_LIB_CONVERSION_KLTORUNTIME_HOSTMODULE_H

#include "../Common/Int.h"
#include "../Common/LowerToLLVM.h"
#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "KernelLaunch/Dialect/Transforms/Passes.h"
#include "KernelLaunch/Target/RuntimeAPI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/TargetParser/Triple.h"

namespace mlir::kl {

class HostModule {
public:
  HostModule(ModuleOp module, const Chips &chips, llvm::Triple triple,
             const LLVMTypeConverter &converter);

  /// Calls a support, runtime or C library function. `result` may be null.
  Value call(ImplicitLocOpBuilder &b, const Twine &name, Type result,
             ValueRange arguments = {});
  Value call(ImplicitLocOpBuilder &b, const Twine &name,
             LLVM::LLVMFunctionType type, ValueRange arguments);

  /// Calls `cuda<name>` or `hip<name>`, and returns the status.
  Value callRuntime(ImplicitLocOpBuilder &b, StringRef name,
                    ValueRange arguments = {});

  /// Hands a failed `status` of `op` to `kl_on_error`.
  void check(ImplicitLocOpBuilder &b, Value status, Operation *op,
             StringRef kernelName = {});

  /// Calls `kl_on_error` for `op` unless `condition` holds.
  void require(ImplicitLocOpBuilder &b, Int condition, Operation *op,
               Status status, StringRef message);

  /// The address of a C string.
  Value getString(ImplicitLocOpBuilder &b, StringRef text);

  /// The address by which the runtime knows `kernel`. It holds the 64 bits that
  /// `kl.opt_in` keeps.
  Value getKey(ImplicitLocOpBuilder &b, Kernel kernel);

  /// Stack memory for the duration of one runtime call. A function has one such
  /// area, made on entry, so a loop of launches runs in constant stack.
  Value getScratch(ImplicitLocOpBuilder &b, Storage storage);

  /// `value` in its LLVM type.
  Value lower(ImplicitLocOpBuilder &b, Value value) const;

  /// The handle of `stream`, or of the default stream if it is null.
  Value lowerStream(ImplicitLocOpBuilder &b, Value stream) const;

  Value getStatus(ImplicitLocOpBuilder &b, Status status) const {
    return Int::i32(b, static_cast<uint64_t>(status));
  }

  bool allChipsHave(Feature feature) const;

  /// A variable at the end of the module.
  LLVM::GlobalOp addGlobal(Location loc, const Twine &name, Type type,
                           bool isConstant, Attribute value = {});

  /// Defines or declares all that was called. The module must be in the LLVM
  /// dialect by now.
  LogicalResult link();

  ModuleOp module;
  const Chips &chips;
  const RuntimeAPI api;
  const llvm::Triple triple;
  const LLVMTypeConverter &converter;
  const LLVM::LLVMPointerType pointerType;
  DeviceSymbols symbols;

private:
  /// The strings that describe `op` to `kl_on_error`.
  Value getSite(ImplicitLocOpBuilder &b, Operation *op, StringRef kernelName);

  llvm::MapVector<StringAttr, LLVM::LLVMFunctionType> called;
  std::string strings;
  DenseMap<Operation *, LLVM::GlobalOp> keys;
  DenseMap<Operation *, LLVM::AllocaOp> scratchAreas;
};

/// `base` plus a constant number of bytes.
Value offsetPointer(ImplicitLocOpBuilder &b, Value base, int64_t bytes);

// The lowerings, each of which replaces its op.

LogicalResult lowerLaunch(HostModule &host, LaunchOp op);
void lowerConfigure(HostModule &host, ConfigureOp op);
/// The LLVM type of a `!kl.config`.
Type getConfigType(MLIRContext *context);

/// Any other `kl` op that runs on the host.
void lowerQueueOp(HostModule &host, Operation *op);

/// Adds the constructor that registers the images and kernels of `modules`.
void buildRegistration(HostModule &host, ArrayRef<gpu::GPUModuleOp> modules);

/// Gives bodies to the functions that `vector.print` calls, so that a program
/// which prints needs no MLIR library.
void definePrintFunctions(HostModule &host);

} // namespace mlir::kl

#endif
