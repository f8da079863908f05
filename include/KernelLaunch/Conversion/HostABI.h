// How lowered host code holds values, for callers that are not IR.

#ifndef KERNELLAUNCH_CONVERSION_HOSTABI_H
#define KERNELLAUNCH_CONVERSION_HOSTABI_H

#include "KernelLaunch/Target/Chip.h"
#include "mlir/IR/Builders.h"

namespace mlir {
class LLVMTypeConverter;
} // namespace mlir

namespace mlir::kl {

/// Teaches `converter` our types and the devices' memory spaces.
void addHostTypeConversions(LLVMTypeConverter &converter);

/// Views `value` as `type`, which it is or will be once both are lowered.
Value castValue(ImplicitLocOpBuilder &b, Value value, Type type);

/// `base` plus a constant number of bytes.
Value offsetPointer(ImplicitLocOpBuilder &b, Value base, int64_t bytes);

/// What upstream gives a global's memref in place of an allocation.
constexpr uintptr_t globalMark = 0xDEADBEEF;

/// The bits that `kl.launch_extended` reads.
struct ConfigFlags {
  static constexpr unsigned hasCluster = 1;
  static constexpr unsigned cooperative = 2;
  static constexpr unsigned programmatic = 4;
  static constexpr unsigned all = hasCluster | cooperative | programmatic;
};

/// A `!kl.config` in memory.
struct LoweredConfig {
  Dims grid;
  Dims block;
  Dims cluster;
  int64_t sharedBytes;
  uint32_t flags;
  void *stream;
};

} // namespace mlir::kl

#endif
