// How a launch's arguments become a kernel's parameters. The host and device
// lowerings both follow this one description.

#ifndef KERNELLAUNCH_DIALECT_IR_KERNELABI_H
#define KERNELLAUNCH_DIALECT_IR_KERNELABI_H

#include "KernelLaunch/Dialect/IR/Kernel.h"
#include "KernelLaunch/Dialect/IR/Storage.h"

namespace mlir::kl {

/// An unranked memref is passed as its rank and a descriptor with room for this
/// many dims.
constexpr int64_t maxPassedRank = 8;

/// Whether `type` is a TMA descriptor, which is passed as a `CUtensorMap`.
bool isTensorMap(Type type);

/// The array of words that stands for an unranked memref or a TMA descriptor
/// among parameters. Null for any other type.
Type getPassedRecord(Type type);

/// Whether `type` is a vector whose elements are not whole, even sizes.
bool isPackedVector(Type type);

/// What an `llvm.byval` or `llvm.byref` argument points to, or null.
Type getPointee(FunctionOpInterface function, unsigned index);

/// One parameter of the compiled kernel.
struct KernelParameter {
  enum class Source : uint8_t {
    /// The argument itself.
    Argument,
    /// What the argument points to, for `llvm.byval`.
    Pointee,
    // The rest are parts of a memref.
    AllocatedPointer,
    AlignedPointer,
    Offset,
    Size,
    Stride,
  };

  Source source;
  unsigned argument;
  /// For a size or a stride.
  unsigned dimension = 0;
  Storage storage = {.bytes = 8, .alignment = 8};
  /// The argument's type, or for `Pointee`, the type that it points to.
  Type type;

  /// The type of the parameter itself, with `!llvm.ptr` and `index` for the
  /// parts of a memref.
  Type getPassedType() const;
};

using KernelParameters = SmallVector<KernelParameter, 8>;
using ErrorEmitter = function_ref<InFlightDiagnostic()>;

/// The parameters of `kernel`, in terms of its own arguments.
FailureOr<KernelParameters> getParameters(Kernel kernel,
                                          ErrorEmitter emitError);

/// The parameters of `kernel`, in terms of a launch's arguments. Fails when
/// those do not suit the kernel.
FailureOr<KernelParameters> getParameters(Kernel kernel, TypeRange arguments,
                                          ErrorEmitter emitError);

/// The parameters of any kernel of this type.
FailureOr<KernelParameters> getParameters(KernelType type,
                                          ErrorEmitter emitError);

/// The type of `kernel` as a value.
FailureOr<KernelType> getKernelType(Kernel kernel, ErrorEmitter emitError);

int64_t getParameterBytes(ArrayRef<KernelParameter> parameters);

} // namespace mlir::kl

#endif
