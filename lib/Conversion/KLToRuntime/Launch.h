// What launch sites and stubs share.

#ifndef KERNELLAUNCH_LIB_CONVERSION_KLTORUNTIME_LAUNCH_H
#define KERNELLAUNCH_LIB_CONVERSION_KLTORUNTIME_LAUNCH_H

#include "CCallingConvention.h"
#include "Config.h"

namespace mlir::kl {

/// The runtime's array of pointers to a launch's parameters, and the values
/// that they point to, in the function's scratch memory.
class ArgumentArea {
public:
  /// `extraBytes` more are left for the caller, at `getExtra`.
  ArgumentArea(HostModule &host, ImplicitLocOpBuilder &b,
               ArrayRef<KernelParameter> parameters, int64_t extraBytes = 0);

  /// Room for the parameter's value, in whole 8-byte words.
  Value getSlot(size_t index) const;
  Value getExtra() const;

  /// Points the array at `addresses`, and returns it.
  Value fill(ValueRange addresses) const;

private:
  ImplicitLocOpBuilder &b;
  SmallVector<int64_t> offsets;
  Value base;
};

/// Calls `cudaLaunchKernel` or its cooperative twin.
Value callLaunchKernel(HostModule &host, ImplicitLocOpBuilder &b,
                       bool isCooperative, Value key, std::array<Value, 2> grid,
                       std::array<Value, 2> block, Value arguments,
                       Int sharedBytes, Value stream);

/// Asks for large shared memory or clusters, if a launch may need them.
/// `kernel` is null when it is not known.
void optIn(HostModule &host, ImplicitLocOpBuilder &b, Kernel kernel, Value key,
           Int sharedBytes);

/// The type of a stub. Ours return the launch's status, which C++ ignores.
LLVM::LLVMFunctionType getStubType(MLIRContext *context,
                                   ArrayRef<CParameter> parameters,
                                   bool returnsStatus);
ArrayAttr getStubArgumentAttributes(MLIRContext *context,
                                    ArrayRef<CParameter> parameters);

/// The address by which the runtime knows `kernel`.
Value getKey(HostModule &host, ImplicitLocOpBuilder &b, Kernel kernel);

/// The host function that launches `kernel` with the pushed configuration.
LLVM::LLVMFuncOp getStub(HostModule &host, Kernel kernel);

LogicalResult lowerLaunch(HostModule &host, LaunchOp op);

} // namespace mlir::kl

#endif
