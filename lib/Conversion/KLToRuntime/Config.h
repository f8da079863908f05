// A `!kl.config`, taken apart.

#ifndef KERNELLAUNCH_LIB_CONVERSION_KLTORUNTIME_CONFIG_H
#define KERNELLAUNCH_LIB_CONVERSION_KLTORUNTIME_CONFIG_H

#include "HostModule.h"
#include "KernelLaunch/Conversion/HostABI.h"

namespace mlir::kl {

using IntDims = std::array<Int, 3>;

/// Sizes keep all 64 bits until the launch has checked them.
struct Config {
  static Config read(HostModule &host, ImplicitLocOpBuilder &b, Value value);

  Int hasAny(unsigned bits) const { return (flags & bits).differsFrom(0); }

  IntDims grid;
  IntDims block;
  IntDims cluster;
  Int sharedBytes;
  Int flags;
  Value stream;
};

/// The LLVM type of a `!kl.config`, which `LoweredConfig` mirrors.
Type getConfigType(MLIRContext *context);

LogicalResult verifyABIHasFeatures(HostModule &host, ConfigureOp op);

void lowerConfigure(HostModule &host, ConfigureOp op);

/// A `dim3` as two words: x and y, then z.
std::array<Value, 2> packDim3(const IntDims &dims);

/// Adds the LLVM arguments that pass those two words as a `dim3`.
void appendDim3(HostModule &host, ImplicitLocOpBuilder &b,
                SmallVectorImpl<Value> &arguments, std::array<Value, 2> words);

} // namespace mlir::kl

#endif
