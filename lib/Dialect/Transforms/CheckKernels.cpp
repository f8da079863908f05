// Checks kernels and the ops in device code against the chip.

#include "Checks.h"
#include "mlir/Dialect/LLVMIR/NVVMRequiresSMTraits.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kl;

static LogicalResult checkLimit(Kernel kernel, StringRef what,
                                std::optional<int64_t> value, int64_t limit,
                                const Chip &chip, StringRef wayOut) {
  if (value <= limit)
    return success();
  return kernel->emitError()
         << what << " of kernel '" << kernel.getSourceName()
         << "': " << value.value_or(0) << " is above the limit of " << limit
         << " on " << nameOf(chip) << "; " << wayOut;
}

static LogicalResult checkKnownSizes(Kernel kernel, const Chip &chip) {
  auto emitError = [&] {
    return kernel->emitError() << "in the attributes of kernel '"
                               << kernel.getSourceName() << "', ";
  };
  KnownDims block;
  KnownDims grid;
  if (std::optional<Dims> dims = kernel.getKnownBlock())
    block = known(*dims);
  if (std::optional<Dims> dims = kernel.getKnownGrid())
    grid = known(*dims);
  if (failed(checkBlock(block, chip, emitError)) ||
      failed(checkGrid(grid, block, chip, emitError)))
    return failure();
  if (kernel.getKnownBlock() &&
      failed(checkThreadBounds(block, kernel, chip, emitError)))
    return failure();
  std::optional<Dims> cluster = kernel.getClusterDims();
  return failure(
      cluster &&
      (failed(checkCluster(known(*cluster), grid, chip, emitError)) ||
       failed(
           checkClusterForKernel(known(*cluster), kernel, chip, emitError))));
}

static LogicalResult checkBounds(Kernel kernel, const Chip &chip) {
  auto check = [&](StringRef what, std::optional<int64_t> value,
                   int64_t limit) {
    return succeeded(checkLimit(kernel, what, value, limit, chip, "lower it"));
  };
  LaunchBoundsAttr bounds = kernel.getLaunchBounds();
  auto [fewest, most] = kernel.getThreadRange(chip);
  if (!check("the thread bound", most, chip.maxBlockThreads) ||
      !check("min_flat_work_group_size", fewest, most) ||
      !check("max_registers", bounds.getMaxRegisters(), chip.maxRegisters) ||
      !check("min_blocks times the thread bound",
             bounds.getMinBlocks().value_or(1) * most, chip.residentThreads))
    return failure();
  if (chip.has(Feature::Clusters) &&
      !check("max_cluster_blocks", bounds.getMaxClusterBlocks(),
             chip.maxClusterBlocks))
    return failure();
  if (AMDGPUAttr tuning = kernel.getAMDGPUTuning(); chip.vendor == Vendor::AMD)
    return success(
        check("num_vgpr", tuning.getNumVgpr(), chip.maxRegisters) &&
        check("num_sgpr", tuning.getNumSgpr(), chip.maxScalarRegisters) &&
        check("min_waves_per_eu", tuning.getMinWavesPerEu(),
              chip.multiprocessor.warpsPerUnit) &&
        check("max_waves_per_eu", tuning.getMaxWavesPerEu(),
              chip.multiprocessor.warpsPerUnit));
  if (kernel->hasAttr("nvvm.maxntid") && kernel->hasAttr("nvvm.reqntid"))
    return kernel->emitError("a kernel cannot have both nvvm.maxntid and "
                             "nvvm.reqntid; drop one of them");
  if (kernel.getClusterDims() && kernel->hasAttr("nvvm.cluster_max_blocks"))
    return kernel->emitError("a kernel cannot have both cluster dims and "
                             "nvvm.cluster_max_blocks; drop one of them");
  return success();
}

/// Translation to LLVM drops any other without a word.
static LogicalResult checkVendorAttributes(Kernel kernel) {
  static constexpr StringRef known[] = {"nvvm.blocksareclusters",
                                        "nvvm.cluster_dim",
                                        "nvvm.cluster_max_blocks",
                                        "nvvm.kernel",
                                        "nvvm.maxnreg",
                                        "nvvm.maxntid",
                                        "nvvm.minctasm",
                                        "nvvm.reqntid",
                                        "rocdl.flat_work_group_size",
                                        "rocdl.kernel",
                                        "rocdl.max_flat_work_group_size",
                                        "rocdl.reqd_work_group_size",
                                        "rocdl.uniform_work_group_size",
                                        "rocdl.unsafe_fp_atomics",
                                        "rocdl.waves_per_eu"};
  for (NamedAttribute attribute : kernel->getDiscardableAttrs())
    if (StringRef name = attribute.getName();
        (name.starts_with("nvvm.") || name.starts_with("rocdl.")) &&
        !llvm::is_contained(known, name))
      return kernel->emitError() << "unknown attribute '" << name
                                 << "'; see #kl.launch_bounds and #kl.amdgpu";
  return success();
}

static bool holds(Type type, function_ref<bool(Type)> matches) {
  return !isa<BaseMemRefType>(type) &&
         type.walk(
                 [&](Type part) { return WalkResult(failure(matches(part))); })
             .wasInterrupted();
}

/// AMD aligns such a member to 8 bytes, and hosts to 16.
static bool holdsWideInteger(const KernelParameter &parameter) {
  return holds(parameter.type, [](Type part) {
    return isa<LLVM::LLVMStructType>(part) && holds(part, [](Type member) {
             return member.isInteger() && member.getIntOrFloatBitWidth() > 64;
           });
  });
}

/// LLVM misreads these on NVIDIA, and only a lone one can be passed otherwise.
static bool holdsPackedVector(Kernel kernel, const KernelParameter &parameter) {
  auto vector = dyn_cast<VectorType>(parameter.type);
  bool isLone = vector && vector.getRank() <= 1 &&
                !isa<LLVM::LLVMFuncOp>(*kernel.getFunction());
  return parameter.source == KernelParameter::Source::Argument && !isLone &&
         holds(parameter.type, isPackedVector);
}

static LogicalResult checkKernel(Kernel kernel, const Chip &chip,
                                 DeviceSymbols &symbols) {
  auto emitError = [&] {
    return kernel->emitError() << "kernel '" << kernel.getSourceName() << "': ";
  };
  if (failed(verifyReturnsNothing(kernel)) ||
      failed(checkVendorAttributes(kernel)))
    return failure();
  FailureOr<KernelParameters> parameters = getParameters(kernel, emitError);
  if (succeeded(parameters) && chip.vendor == Vendor::AMD &&
      llvm::any_of(*parameters, holdsWideInteger))
    return emitError() << "the host and " << nameOf(chip)
                       << " lay out a struct with an integer of over 64 bits "
                          "differently; pass the integer by itself";
  if (succeeded(parameters) && chip.vendor == Vendor::NVIDIA &&
      !isPrebuilt(kernel->getParentOp()) && !kernel->hasAttr(attr::sourceType))
    for (const KernelParameter &parameter : *parameters)
      if (holdsPackedVector(kernel, parameter))
        return emitError() << nameOf(chip) << " cannot take " << parameter.type
                           << ", for the size of its vector elements; pass "
                              "their bits as integers";
  return failure(
      failed(parameters) || failed(checkBounds(kernel, chip)) ||
      failed(checkKnownSizes(kernel, chip)) ||
      failed(checkLimit(kernel, "parameter bytes",
                        getParameterBytes(*parameters), chip.maxParameterBytes,
                        chip, "pass large values in a buffer")) ||
      failed(checkLimit(kernel, "static shared bytes",
                        symbols.getStaticSharedBytes(kernel),
                        chip.maxStaticSharedBytes, chip,
                        chip.maxSharedBytes > chip.maxStaticSharedBytes
                            ? "use dynamic shared memory, or smaller tiles"
                            : "use smaller tiles")));
}

static LogicalResult checkWidth(Operation *op, Value widthValue,
                                const Chip &chip) {
  std::optional<int64_t> width =
      widthValue ? getConstantIntValue(widthValue) : std::nullopt;
  if (!width)
    return success();
  if (*width <= 0 || !llvm::isPowerOf2_64(*width))
    return op->emitError() << "width is " << *width
                           << ", but must be a power of two from 1 to "
                           << chip.waveSize << " on " << nameOf(chip);
  if (*width > chip.waveSize)
    return op->emitError() << "width is " << *width << ", above the "
                           << chip.waveSize << " lanes of a warp on "
                           << nameOf(chip) << "; use a smaller width";
  if (isa<VoteOp>(op) && *width == 64 && op->getResultTypes()[0].isInteger(32))
    return op->emitError("a ballot of 64 lanes does not fit i32; use i64");
  return success();
}

/// Upstream's ops do not say which chips have these.
static LogicalResult checkTensorOp(Operation *op, const Chip &chip) {
  StringRef name = op->getName().getStringRef();
  auto isIn = [&](std::initializer_list<StringRef> families) {
    return llvm::any_of(
        families, [&](StringRef start) { return name.starts_with(start); });
  };
  StringRef needed;
  if (isIn({"nvgpu.device_async", "nvgpu.mbarrier", "nvgpu.mma.sp",
            "nvvm.cp.async"}) &&
      chip.version < 80)
    needed = "sm_80 or later";
  if (isIn({"nvgpu.tma", "nvgpu.mbarrier.arrive.expect_tx",
            "nvgpu.mbarrier.try_wait"}) &&
      chip.version < 90)
    needed = "sm_90 or later";
  if (isIn({"nvgpu.warpgroup.mma", "nvvm.wgmma"}) && chip.name != "sm_90a")
    needed = "sm_90a";
  if (needed.empty())
    return success();
  return op->emitOpError() << "does not exist on " << nameOf(chip)
                           << "; target " << needed;
}

static LogicalResult checkVendorOp(Operation *op, const Chip &chip) {
  StringRef dialect = op->getName().getDialectNamespace();
  bool isNVIDIA = dialect == "nvvm" || dialect == "nvgpu";
  bool isAMD = dialect == "rocdl" || dialect == "amdgpu";
  if (chip.vendor == Vendor::NVIDIA ? isAMD : isNVIDIA)
    return op->emitOpError() << "is for " << (isAMD ? "AMD" : "NVIDIA")
                             << " chips, but the target is " << nameOf(chip);
  if (isa<nvgpu::TmaCreateDescriptorOp>(op))
    return verifyRunsOnHost(op);
  auto limited = isNVIDIA ? dyn_cast<NVVM::RequiresSMInterface>(op) : nullptr;
  if (!limited)
    return isNVIDIA ? checkTensorOp(op, chip) : success();
  NVVM::NVVMCheckSMVersion needed = limited.getRequiredMinSMVersion();
  NVVM::NVVMCheckSMVersion given(chip.isChipSpecific() ||
                                     chip.isFamilySpecific(),
                                 static_cast<int>(chip.version));
  if (needed.isCompatibleWith(given))
    return success();
  return op->emitOpError() << "does not exist on " << nameOf(chip)
                           << "; target sm_" << needed.smVersionList.front()
                           << (needed.archAccelerated ? "a" : " or later");
}

static LogicalResult checkDeviceOp(Operation *op, const Chip &chip,
                                   DeviceSymbols &symbols) {
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<ShuffleOp, VoteOp, WarpReduceOp, SyncWarpOp>(
          [&](auto warpOp) { return checkWidth(op, warpOp.getWidth(), chip); })
      .Case([&](gpu::SubgroupReduceOp reduce) -> LogicalResult {
        uint64_t span = uint64_t(reduce.getClusterSize().value_or(1)) *
                        reduce.getClusterStride();
        if (span <= chip.waveSize)
          return success();
        return op->emitOpError()
               << "spans " << span << " lanes, above the " << chip.waveSize
               << " of a warp on " << nameOf(chip) << "; use smaller clusters";
      })
      .Case<gpu::ClusterIdOp, gpu::ClusterDimOp, gpu::ClusterBlockIdOp,
            gpu::ClusterDimBlocksOp, ClusterBarrierOp, ClusterSharedOp>(
          [&](auto) -> LogicalResult {
            if (!chip.has(Feature::Clusters))
              return reportNoClusters(op->emitError(), chip);
            if (isa<ClusterSharedOp>(op) &&
                !chip.has(Feature::ClusterSharedMemory))
              return op->emitError()
                     << "blocks on " << nameOf(chip)
                     << " cannot address each other's shared memory; exchange "
                        "through global memory";
            return success();
          })
      .Case([&](gpu::PrintfOp print) -> LogicalResult {
        constexpr size_t mostArguments = 32;
        if (chip.vendor == Vendor::AMD ||
            print.getArgs().size() <= mostArguments)
          return success();
        return op->emitOpError()
               << "has " << print.getArgs().size()
               << " arguments, above the limit of " << mostArguments << " on "
               << nameOf(chip) << "; print in parts";
      })
      .Case([&](CallOpInterface call) -> LogicalResult {
        Kernel kernel =
            Kernel::from(call.resolveCallableInTable(&symbols.getTables()));
        return kernel ? reportDirectCall(op, kernel) : success();
      })
      .Default([&](Operation *) { return checkVendorOp(op, chip); });
}

LogicalResult mlir::kl::checkDeviceModule(gpu::GPUModuleOp module,
                                          const Chip &chip,
                                          DeviceSymbols &symbols) {
  bool ok = true;
  for (Kernel kernel : getKernels(module))
    ok &= succeeded(checkKernel(kernel, chip, symbols));
  module.walk([&](Operation *op) {
    ok &= succeeded(checkDeviceOp(op, chip, symbols));
  });
  return success(ok);
}
