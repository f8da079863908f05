// Passes from `kl` to `kl`.

#ifndef KERNELLAUNCH_DIALECT_TRANSFORMS_PASSES_H
#define KERNELLAUNCH_DIALECT_TRANSFORMS_PASSES_H

#include "KernelLaunch/Dialect/IR/KernelABI.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace mlir::kl {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "KernelLaunch/Dialect/Transforms/Passes.h.inc"

/// One or more chips of one vendor, oldest first.
using Chips = SmallVector<const Chip *, 2>;

/// Looks up chips as users name them; no name means sm_90.
FailureOr<Chips> parseChips(ArrayRef<std::string> names, MLIRContext *context);

/// Brackets in text, and regions, types and attributes, nest at most this deep.
constexpr unsigned maxNesting = 256;

/// Refuses IR so deep or large that it would exhaust the stack or take hours.
/// It need not be verified.
LogicalResult checkLimits(Operation *root);

/// The byte that a constant repeats, if it is nothing else.
std::optional<uint8_t> getRepeatedByte(Value value);

// The work of the passes that host lowering depends on. Each does nothing the
// second time.

LogicalResult flattenModules(ModuleOp module);
void expandMemsets(ModuleOp module);
LogicalResult resolveExports(ModuleOp module);

} // namespace mlir::kl

#endif
