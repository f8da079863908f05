// The `kl` dialect: its types, attributes and ops.

#ifndef KERNELLAUNCH_DIALECT_IR_KLDIALECT_H
#define KERNELLAUNCH_DIALECT_IR_KLDIALECT_H

#include "KernelLaunch/Target/Chip.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir::kl {

/// The work that the host has enqueued on the device.
struct QueueResource : SideEffects::Resource::Base<QueueResource> {
  StringRef getName() final { return "kl.queue"; }
};

/// The other threads that a device op meets.
struct PeerResource : SideEffects::Resource::Base<PeerResource> {
  StringRef getName() final { return "kl.peers"; }
};

LogicalResult verifyRunsOnHost(Operation *op);

/// Marks an op that device code cannot execute.
template <typename ConcreteOp>
struct RunsOnHost : OpTrait::TraitBase<ConcreteOp, RunsOnHost> {
  static LogicalResult verifyTrait(Operation *op) {
    return verifyRunsOnHost(op);
  }
};

/// Three sizes, each an index attribute or an `index` value.
using MixedDims = std::array<OpFoldResult, 3>;

/// The sizes of a `kl.configure`, with missing dims filled in.
struct LaunchShape {
  MixedDims grid;
  MixedDims block;
  std::optional<MixedDims> cluster;
  /// Null when the launch has no dynamic shared memory.
  OpFoldResult sharedBytes;
};

bool isGenericPointer(Type type);
bool isLaneValue(Type type);

/// Whether the elements follow each other in row-major order without gaps.
bool isContiguous(MemRefType type);
bool isSharedMemory(BaseMemRefType type);

/// The number of the shared address space, for both vendors.
constexpr unsigned sharedAddressSpace = 3;
constexpr unsigned globalAddressSpace = 1;
constexpr unsigned constantAddressSpace = 4;

/// Teaches upstream's buffer deallocation to leave device buffers alone.
void registerBufferDeallocationModels(DialectRegistry &registry);

} // namespace mlir::kl

#include "KernelLaunch/Dialect/IR/KLEnums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "KernelLaunch/Dialect/IR/KLAttributes.h.inc"

#define GET_TYPEDEF_CLASSES
#include "KernelLaunch/Dialect/IR/KLTypes.h.inc"

#include "KernelLaunch/Dialect/IR/KLDialect.h.inc"

#define GET_OP_CLASSES
#include "KernelLaunch/Dialect/IR/KLOps.h.inc"

#endif
