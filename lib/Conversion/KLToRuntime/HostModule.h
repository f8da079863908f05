// What host lowering adds to the module: strings, kernel keys, and the
// functions that its calls need.

#ifndef KERNELLAUNCH_LIB_CONVERSION_KLTORUNTIME_HOSTMODULE_H
#define KERNELLAUNCH_LIB_CONVERSION_KLTORUNTIME_HOSTMODULE_H

#include "Common/Int.h"
#include "Common/LowerToLLVM.h"
#include "KernelLaunch/Conversion/HostTarget.h"
#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"

namespace mlir::kl {

class HostModule {
public:
  HostModule(ModuleOp module, const HostTarget &target,
             const LLVMTypeConverter &converter);

  /// Calls a support, runtime or C library function. `result` may be null.
  Value call(ImplicitLocOpBuilder &b, const Twine &name, Type result,
             ValueRange arguments = {});
  Value call(ImplicitLocOpBuilder &b, const Twine &name,
             LLVM::LLVMFunctionType type, ValueRange arguments);

  /// Calls `cuda<name>` or `hip<name>`, and returns the status.
  Value callRuntime(ImplicitLocOpBuilder &b, StringRef name,
                    ValueRange arguments = {});

  /// Calls `__cuda<name>` or `__hip<name>`.
  Value callInternal(ImplicitLocOpBuilder &b, const Twine &name, Type result,
                     ValueRange arguments);

  /// Reports a runtime call that the chosen SDK lacks, which also fails `link`.
  LogicalResult verifySDKHas(Location loc, StringRef name);

  /// Hands a failed `status` of `op` to `kl_on_error`.
  void check(ImplicitLocOpBuilder &b, Value status, Operation *op,
             StringRef kernelName = {});

  /// Calls `kl_on_error` for `op` unless `condition` holds.
  void require(ImplicitLocOpBuilder &b, Int condition, Operation *op,
               Status status, StringRef message);

  /// The address of a C string.
  Value getString(ImplicitLocOpBuilder &b, StringRef text);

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

  Operation *lookup(Operation *user, SymbolRefAttr name) {
    return symbols.getTables().lookupNearestSymbolFrom(user, name);
  }

  /// The address of a buffer's first element, as a generic pointer.
  Value getFirstElement(ImplicitLocOpBuilder &b,
                        TypedValue<MemRefType> buffer) const;
  Int getSize(ImplicitLocOpBuilder &b, TypedValue<MemRefType> buffer,
              unsigned dimension) const;

  bool hasNonPortableKernel();

  /// A variable at the end of the module.
  LLVM::GlobalOp addGlobal(Location loc, const Twine &name, Type type,
                           bool isConstant, Attribute value = {});

  /// Defines or declares all that was called. The module must be in the LLVM
  /// dialect by now.
  LogicalResult link();

  ModuleOp module;
  const HostTarget &target;
  const LLVMTypeConverter &converter;
  const LLVM::LLVMPointerType pointerType;
  DeviceSymbols symbols;
  /// The stubs, keys and shadows that have been made so far.
  llvm::StringMap<Operation *> added;
  /// Support functions to call on unloading, each with the variable that it
  /// takes, if any.
  llvm::SetVector<std::pair<StringRef, Operation *>> cleanups;
  /// For each op of a `kl.graph`, the arguments of `kl.abandon_graph`.
  DenseMap<Operation *, std::array<Value, 2>> captures;

private:
  /// Ends any capture that `op` is in, since `kl_on_error` does not return.
  void abandonCapture(ImplicitLocOpBuilder &b, Operation *op);

  /// The strings that describe `op` to `kl_on_error`.
  Value getSite(ImplicitLocOpBuilder &b, Operation *op, StringRef kernelName);

  llvm::MapVector<StringAttr, LLVM::LLVMFunctionType> called;
  std::string strings;
  std::optional<bool> hasNonPortable;
  bool lacksCall = false;
  DenseMap<Operation *, LLVM::AllocaOp> scratchAreas;
};

inline Int getElementBytes(ImplicitLocOpBuilder &b, BaseMemRefType type) {
  return Int::i64(b, storageOf(type.getElementType()).bytes);
}

/// Replaces a `kl` op of the host, other than a configuration or a launch.
void lowerQueueOp(HostModule &host, Operation *op);

void buildCopy(HostModule &host, ImplicitLocOpBuilder &b, MemcpyOp op);

/// Replaces a `kl.graph`, and leaves the ops of its body to lower.
LogicalResult lowerGraph(HostModule &host, GraphOp graph);

LogicalResult lowerTensorMap(HostModule &host, nvgpu::TmaCreateDescriptorOp op);

/// The host variable by which the runtime knows a device variable.
Value getShadow(HostModule &host, ImplicitLocOpBuilder &b, Operation *variable);

/// Adds the exported symbols, and the constructor that registers each image.
void buildRegistration(HostModule &host);

/// Gives bodies to the functions that `vector.print` calls, so that a program
/// which prints needs no MLIR library.
void definePrintFunctions(HostModule &host);

} // namespace mlir::kl

#endif
