#ifndef KERNELLAUNCH_EXECUTION_FORKGUARD_H
#define KERNELLAUNCH_EXECUTION_FORKGUARD_H

namespace mlir::kl {

/// Makes `fork` wait while it exists, so that a child inherits no lock that a
/// compile or a simulation holds. Guards may nest.
class ForkGuard {
public:
  ForkGuard();
  ForkGuard(const ForkGuard &) = delete;
  ForkGuard &operator=(const ForkGuard &) = delete;
  ~ForkGuard();
};

} // namespace mlir::kl

#endif
