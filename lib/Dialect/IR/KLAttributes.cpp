#include "KernelLaunch/Dialect/IR/KLDialect.h"

using namespace mlir;
using namespace mlir::kl;

using EmitError = function_ref<InFlightDiagnostic()>;
using Count = std::optional<int32_t>;

namespace {
struct Field {
  StringRef name;
  Count value;
};
} // namespace

/// C1 and C2 of `launch_bounds` and `amdgpu`.
static LogicalResult verifyFields(EmitError emitError, ArrayRef<Field> fields) {
  if (llvm::none_of(fields, [](Field field) { return field.value; }))
    return emitError() << "needs at least one field, such as "
                       << fields.front().name;
  for (auto [name, value] : fields)
    if (value && *value <= 0)
      return emitError() << name << " must be positive, got " << *value;
  return success();
}

static LogicalResult verifyOrdered(EmitError emitError, Field low, Field high) {
  if (low.value && high.value && *low.value > *high.value)
    return emitError() << low.name << " = " << *low.value << " is above "
                       << high.name << " = " << *high.value;
  return success();
}

LogicalResult ClusterDimsAttr::verify(EmitError emitError,
                                      ArrayRef<int32_t> sizes) {
  if (sizes.empty() || sizes.size() > 3) // C1
    return emitError() << "a cluster has one to three dims, got "
                       << sizes.size();
  for (int32_t size : sizes)
    if (size <= 0) // C2
      return emitError() << "cluster dims must be positive, got " << size;
  return success();
}

Dims ClusterDimsAttr::getDims() const {
  Dims dims = {1, 1, 1};
  llvm::copy(getSizes(), dims.begin());
  return dims;
}

LogicalResult LaunchBoundsAttr::verify(EmitError emitError, Count maxThreads,
                                       Count minBlocks, Count maxClusterBlocks,
                                       Count maxRegisters) {
  if (minBlocks && !maxThreads) // C3
    return emitError() << "min_blocks has no effect without max_threads";
  return verifyFields(emitError, {{"max_threads", maxThreads},
                                  {"min_blocks", minBlocks},
                                  {"max_cluster_blocks", maxClusterBlocks},
                                  {"max_registers", maxRegisters}});
}

LogicalResult AMDGPUAttr::verify(EmitError emitError, Count minSize,
                                 Count maxSize, Count minWaves, Count maxWaves,
                                 Count sgprs, Count vgprs) {
  const Field fields[] = {{"min_flat_work_group_size", minSize},
                          {"max_flat_work_group_size", maxSize},
                          {"min_waves_per_eu", minWaves},
                          {"max_waves_per_eu", maxWaves},
                          {"num_sgpr", sgprs},
                          {"num_vgpr", vgprs}};
  return success(succeeded(verifyFields(emitError, fields)) &&
                 succeeded(verifyOrdered(emitError, fields[0], fields[1])) &&
                 succeeded(verifyOrdered(emitError, fields[2], fields[3])));
}
