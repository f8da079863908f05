// How lowered host code holds values, for callers that are not IR.

#ifndef KERNELLAUNCH_CONVERSION_HOSTABI_H
#define KERNELLAUNCH_CONVERSION_HOSTABI_H

#include "KernelLaunch/Target/Chip.h"

namespace mlir {
class LLVMTypeConverter;
} // namespace mlir

namespace mlir::kl {

/// Teaches `converter` our types and the devices' memory spaces.
void addHostTypeConversions(LLVMTypeConverter &converter);

/// A `!kl.config` in memory.
struct LoweredConfig {
  /// The bits that `kl.launch_extended` reads.
  static constexpr unsigned hasCluster = 1;
  static constexpr unsigned cooperative = 2;
  static constexpr unsigned programmatic = 4;

  Dims grid;
  Dims block;
  Dims cluster;
  int64_t sharedBytes;
  uint32_t flags;
  void *stream;
};

} // namespace mlir::kl

#endif
