// Where a thread is in its launch.

#ifndef KERNELLAUNCH_LIB_CONVERSION_COMMON_THREADINDICES_H
#define KERNELLAUNCH_LIB_CONVERSION_COMMON_THREADINDICES_H

#include "Int.h"
#include "KernelLaunch/Dialect/IR/Kernel.h"

namespace mlir::kl {

/// Null in a function that kernels call.
inline Kernel getEnclosingKernel(Block *code) {
  return Kernel::from(
      code->getParent()->getParentOfType<FunctionOpInterface>());
}

/// The block size of the kernel that `code` is in, if that is fixed.
inline std::optional<Dims> getKnownBlock(Block *code) {
  Kernel kernel = getEnclosingKernel(code);
  return kernel ? kernel.getKnownBlock() : std::nullopt;
}

/// `gpu.thread_id` or the like, as an `i32`.
template <typename IndexOp>
Int readIndex(ImplicitLocOpBuilder &b, gpu::Dimension dimension) {
  return Int::fromIndex(b, IndexOp::create(b, dimension).getResult(), 32);
}

/// The product of `gpu.block_dim` or the like over all three dims.
template <typename SizeOp>
Int readVolume(ImplicitLocOpBuilder &b) {
  Int product = readIndex<SizeOp>(b, gpu::Dimension::x);
  for (gpu::Dimension dimension : {gpu::Dimension::y, gpu::Dimension::z})
    product = product * readIndex<SizeOp>(b, dimension);
  return product;
}

inline Int getThreadInBlock(ImplicitLocOpBuilder &b) {
  Int thread = readIndex<gpu::ThreadIdOp>(b, gpu::Dimension::z);
  for (gpu::Dimension dimension : {gpu::Dimension::y, gpu::Dimension::x}) {
    thread = thread * readIndex<gpu::BlockDimOp>(b, dimension);
    thread = thread + readIndex<gpu::ThreadIdOp>(b, dimension);
  }
  return thread;
}

} // namespace mlir::kl

#endif
