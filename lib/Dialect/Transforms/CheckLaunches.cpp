// Checks configurations against the chip, and launches against their kernels.

#include "Checks.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::kl;

/// The constant that `value` computes, through at most `depth` ops.
static Attribute evaluate(Value value, unsigned depth) {
  Operation *op = value.getDefiningOp();
  if (!op || depth == 0 || op->getNumRegions() != 0 || op->getNumResults() != 1)
    return {};
  SmallVector<Attribute, 4> operands;
  for (Value operand : op->getOperands()) {
    operands.push_back(evaluate(operand, depth - 1));
    if (!operands.back())
      return {};
  }
  SmallVector<OpFoldResult, 1> folded;
  if (failed(op->fold(operands, folded)) || folded.empty())
    return {};
  if (auto same = dyn_cast<Value>(folded.front()))
    return evaluate(same, depth - 1);
  return cast<Attribute>(folded.front());
}

static std::optional<int64_t> evaluate(OpFoldResult size) {
  if (auto value = dyn_cast_if_present<Value>(size))
    size = evaluate(value, /*depth=*/8);
  return size ? getConstantIntValue(size) : std::nullopt;
}

static KnownDims evaluate(const MixedDims &dims) {
  return {evaluate(dims[0]), evaluate(dims[1]), evaluate(dims[2])};
}

static bool isEmpty(const KnownDims &grid) {
  return llvm::is_contained(grid, 0);
}

static LogicalResult checkSharedBytes(int64_t dynamicBytes, int64_t staticBytes,
                                      const Chip &chip,
                                      ErrorEmitter emitError) {
  if (dynamicBytes < 0)
    return emitError() << "shared is " << dynamicBytes
                       << ", but must be at least 0";
  if (dynamicBytes <= chip.maxSharedBytes - staticBytes)
    return success();
  InFlightDiagnostic error = emitError();
  error << dynamicBytes << " bytes of dynamic shared memory";
  if (staticBytes != 0)
    error << " plus " << staticBytes << " static";
  return error << " are above the limit of " << chip.maxSharedBytes << " on "
               << nameOf(chip) << "; use smaller tiles";
}

LogicalResult mlir::kl::checkConfiguration(ConfigureOp op, const Chip &chip) {
  auto emitError = [&] { return op.emitError(); };
  LaunchShape shape = op.getShape();
  KnownDims grid = evaluate(shape.grid);
  KnownDims block = evaluate(shape.block);
  // A front end may size the block from the same empty input as the grid.
  if (isEmpty(grid) && isEmpty(block))
    block = {};
  if (failed(checkBlock(block, chip, emitError)) ||
      failed(checkGrid(grid, block, chip, emitError)))
    return failure();
  if (shape.cluster &&
      failed(checkCluster(evaluate(*shape.cluster), grid, chip, emitError)))
    return failure();
  return checkSharedBytes(evaluate(shape.sharedBytes).value_or(0), 0, chip,
                          emitError);
}

static LogicalResult checkPromise(StringRef what, const KnownDims &given,
                                  std::optional<Dims> promised,
                                  ErrorEmitter emitError) {
  if (!promised)
    return success();
  for (auto [axis, size, expected] :
       llvm::zip_equal(StringRef("xyz"), given, *promised))
    if (size && *size != expected)
      return emitError() << what << " " << Twine(axis) << " is " << *size
                         << ", but the kernel is built for a " << what << " of "
                         << toString(*promised) << "; change one of them";
  return success();
}

static LogicalResult checkLaunchCluster(ConfigureOp config, Kernel kernel,
                                        const Chip &chip,
                                        ErrorEmitter emitError) {
  LaunchShape shape = config.getShape();
  std::optional<Dims> fixed = kernel.getClusterDims();
  if (!shape.cluster && !fixed)
    return success();
  if (config.getCooperative() && chip.vendor == Vendor::AMD)
    return emitError() << "a launch on " << nameOf(chip)
                       << " cannot be both cooperative and clustered; drop one "
                          "of them";
  if (!shape.cluster)
    return checkCluster(known(*fixed), evaluate(shape.grid), chip, emitError);
  KnownDims cluster = evaluate(*shape.cluster);
  return failure(
      failed(checkPromise("cluster", cluster, fixed, emitError)) ||
      failed(checkClusterForKernel(cluster, kernel, chip, emitError)));
}

LogicalResult mlir::kl::checkLaunch(LaunchOp op, const Chip &chip,
                                    DeviceSymbols &symbols) {
  // Launches imported from upstream have met only its looser verifier.
  if (failed(op.verifySymbolUses(symbols.getTables())))
    return failure();
  auto config = op.getConfig().getDefiningOp<ConfigureOp>();
  if (!config || op.getCallee())
    return success();
  Kernel kernel = Kernel::from(
      symbols.getTables().lookupNearestSymbolFrom(op, op.getKernelAttr()));
  auto emitError = [&] { return kernel.noteOn(op.emitError()); };
  LaunchShape shape = config.getShape();
  KnownDims grid = evaluate(shape.grid);
  KnownDims block = evaluate(shape.block);
  if (isEmpty(grid))
    return success();
  if (!config.getCooperative() && symbols.usesGridBarrier(kernel))
    return emitError()
           << "the kernel has a kl.grid_barrier, so its launch must "
              "be cooperative; add that to the configuration";
  return failure(
      failed(checkPromise("block", block, kernel.getKnownBlock(), emitError)) ||
      failed(checkPromise("grid", grid, kernel.getKnownGrid(), emitError)) ||
      failed(checkThreadBounds(block, kernel, chip, emitError)) ||
      failed(checkLaunchCluster(config, kernel, chip, emitError)) ||
      failed(checkSharedBytes(evaluate(shape.sharedBytes).value_or(0),
                              symbols.getStaticSharedBytes(kernel), chip,
                              emitError)));
}
