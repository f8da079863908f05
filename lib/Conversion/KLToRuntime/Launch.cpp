// Lowers configurations and launches.

#include "HostModule.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"

using namespace mlir;
using namespace mlir::kl;

namespace {
/// The bits that `kl.launch_extended` reads.
enum Flag : uint8_t { HasCluster = 1, Cooperative = 2, Programmatic = 4 };

using IntDims = std::array<Int, 3>;

/// A `!kl.config`. Sizes keep all 64 bits until the launch has checked them.
struct Config {
  IntDims grid;
  IntDims block;
  IntDims cluster;
  Int sharedBytes;
  Int flags;
  Value stream;

  /// The members before `stream`, in the order that the lowered type has them.
  SmallVector<Int *, 11> getIntegers() {
    SmallVector<Int *, 11> all;
    for (IntDims *dims : {&grid, &block, &cluster})
      llvm::append_range(all, llvm::make_pointer_range(*dims));
    all.append({&sharedBytes, &flags});
    return all;
  }
};
} // namespace

Type mlir::kl::getConfigType(MLIRContext *context) {
  SmallVector<Type> fields(10, IntegerType::get(context, 64));
  fields.append(
      {IntegerType::get(context, 32), LLVM::LLVMPointerType::get(context)});
  return LLVM::LLVMStructType::getLiteral(context, fields);
}

static Config readConfigureOp(HostModule &host, ImplicitLocOpBuilder &b,
                              ConfigureOp op) {
  auto lowerDims = [&](const MixedDims &dims) -> IntDims {
    return {Int::fromIndex(b, dims[0], 64), Int::fromIndex(b, dims[1], 64),
            Int::fromIndex(b, dims[2], 64)};
  };
  LaunchShape shape = op.getShape();
  Int zero = Int::i64(b, 0);
  // Overlap is only a permission, so a chip without it loses nothing but time.
  bool overlaps =
      op.getProgrammatic() && host.allChipsHave(Feature::ProgrammaticLaunch);
  return {.grid = lowerDims(shape.grid),
          .block = lowerDims(shape.block),
          .cluster = shape.cluster ? lowerDims(*shape.cluster)
                                   : IntDims{zero, zero, zero},
          .sharedBytes = shape.sharedBytes
                             ? Int::fromIndex(b, shape.sharedBytes, 64)
                             : zero,
          .flags = Int::i32(b, (shape.cluster ? HasCluster : 0) |
                                   (op.getCooperative() ? Cooperative : 0) |
                                   (overlaps ? Programmatic : 0)),
          .stream = host.lowerStream(b, op.getStream())};
}

static Config readConfig(HostModule &host, ImplicitLocOpBuilder &b,
                         Value value) {
  if (auto op = value.getDefiningOp<ConfigureOp>())
    return readConfigureOp(host, b, op);
  Value packed = host.lower(b, value);
  Config config;
  int64_t position = 0;
  for (Int *field : config.getIntegers())
    *field = {b, LLVM::ExtractValueOp::create(b, packed, position++)};
  config.stream = LLVM::ExtractValueOp::create(b, packed, position);
  return config;
}

void mlir::kl::lowerConfigure(HostModule &host, ConfigureOp op) {
  if (op->use_empty())
    return op.erase();
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Config config = readConfigureOp(host, b, op);
  Value packed = LLVM::PoisonOp::create(b, getConfigType(b.getContext()));
  int64_t position = 0;
  for (Int *field : config.getIntegers())
    packed = LLVM::InsertValueOp::create(b, packed, *field, position++);
  packed = LLVM::InsertValueOp::create(b, packed, config.stream, position);
  replaceOp(b, op, packed);
}

static Value getParameterValue(ImplicitLocOpBuilder &b,
                               const KernelParameter &parameter,
                               Value lowered) {
  using enum KernelParameter::Source;
  Location loc = b.getLoc();
  switch (parameter.source) {
  case Argument:
  case Pointee:
    // The runtime copies whole bytes, which an `i1` does not fill.
    if (lowered.getType().isInteger())
      return Int(b, lowered).resize(8 * parameter.storage.bytes);
    return lowered;
  case AllocatedPointer:
    return MemRefDescriptor(lowered).allocatedPtr(b, loc);
  case AlignedPointer:
    return MemRefDescriptor(lowered).alignedPtr(b, loc);
  case Offset:
    return MemRefDescriptor(lowered).offset(b, loc);
  case Size:
    return MemRefDescriptor(lowered).size(b, loc, parameter.dimension);
  case Stride:
    return MemRefDescriptor(lowered).stride(b, loc, parameter.dimension);
  }
  llvm_unreachable("unknown parameter source");
}

/// Builds the array of pointers to the parameters, with the values after it.
static Value buildArgumentArray(HostModule &host, ImplicitLocOpBuilder &b,
                                ValueRange arguments,
                                ArrayRef<KernelParameter> parameters) {
  auto isInPlace = [](const KernelParameter &parameter) {
    return parameter.source == KernelParameter::Source::Pointee;
  };
  Storage area = {.bytes = 8 * std::max<int64_t>(std::ssize(parameters), 1)};
  SmallVector<int64_t> offsets;
  for (const KernelParameter &parameter : parameters)
    offsets.push_back(isInPlace(parameter) ? 0
                                           : area.append(parameter.storage));
  Value array = host.getScratch(b, area);

  auto lowered = llvm::map_to_vector(
      arguments, [&](Value argument) { return host.lower(b, argument); });
  for (auto [index, parameter, offset] : llvm::enumerate(parameters, offsets)) {
    Value value = getParameterValue(b, parameter, lowered[parameter.argument]);
    Value address =
        isInPlace(parameter) ? value : offsetPointer(b, array, offset);
    if (!isInPlace(parameter))
      LLVM::StoreOp::create(b, value, address);
    LLVM::StoreOp::create(
        b, address, offsetPointer(b, array, 8 * static_cast<int64_t>(index)));
  }
  return array;
}

/// A `dim3` as two words: x and y, then z.
static std::array<Value, 2> packDim3(const IntDims &dims) {
  return {dims[0] | (dims[1] << 32), dims[2].resize(32)};
}

/// LLVM leaves the C calling convention for a struct to its front end.
static void appendDim3(HostModule &host, ImplicitLocOpBuilder &b,
                       SmallVectorImpl<Value> &arguments, const IntDims &dims) {
  auto [xy, z] = packDim3(dims);
  if (!host.triple.isAArch64()) {
    arguments.append({xy, z});
    return;
  }
  Value pair =
      LLVM::PoisonOp::create(b, LLVM::LLVMArrayType::get(b.getI64Type(), 2));
  pair = LLVM::InsertValueOp::create(b, pair, xy, ArrayRef<int64_t>{0});
  arguments.push_back(LLVM::InsertValueOp::create(b, pair, dims[2], 1));
}

/// Makes the one runtime call that suits the configuration.
static Value callLaunch(HostModule &host, ImplicitLocOpBuilder &b, Value key,
                        const Config &config, Value array) {
  auto callWithDim3 = [&](StringRef name, unsigned sharedBits) {
    SmallVector<Value> arguments = {key};
    appendDim3(host, b, arguments, config.grid);
    appendDim3(host, b, arguments, config.block);
    arguments.append(
        {array, config.sharedBytes.resize(sharedBits), config.stream});
    return host.callRuntime(b, name, arguments);
  };
  auto callExtended = [&] {
    SmallVector<Value> arguments = {key, array};
    for (const IntDims &dims : {config.grid, config.block, config.cluster})
      llvm::append_range(arguments, packDim3(dims));
    arguments.append({config.sharedBytes, config.stream, config.flags});
    return host.call(b, "kl.launch_extended", b.getI32Type(), arguments);
  };
  auto callBasic = [&] {
    return (config.flags & unsigned(Cooperative))
        .differsFrom(0)
        .branch(
            b.getI32Type(),
            [&] {
              return callWithDim3("LaunchCooperativeKernel",
                                  host.api.cooperativeSharedBits);
            },
            [&] { return callWithDim3("LaunchKernel", 64); });
  };
  // Runtimes as old as the chips without clusters may lack the extended call.
  if (llvm::none_of(host.chips, [](const Chip *chip) {
        return chip->has(Feature::Clusters);
      }))
    return callBasic();
  return (config.flags & unsigned(HasCluster | Programmatic))
      .differsFrom(0)
      .branch(b.getI32Type(), callExtended, callBasic);
}

/// Asks for large shared memory or clusters, if this launch may need them.
static void optIn(HostModule &host, ImplicitLocOpBuilder &b, Kernel kernel,
                  Value key, const Config &config) {
  const Chip &chip = *host.chips.back();
  if (chip.maxSharedBytes == chip.defaultSharedBytes)
    return;
  bool largeClusters =
      kernel.allowsNonPortableCluster() && host.allChipsHave(Feature::Clusters);
  if (!largeClusters && config.sharedBytes.getConstant() == 0)
    return;
  int64_t unused = std::max<int64_t>(
      chip.defaultSharedBytes - host.symbols.getStaticSharedBytes(kernel), 0);
  Int allowsLarge = Int::constant(b, 1, largeClusters);
  (allowsLarge | config.sharedBytes.isAbove(unused)).guard([&] {
    host.call(b, "kl.opt_in", Type(), {key, key, allowsLarge});
  });
}

/// The status of a launch that the runtime must not see, or else success.
static Int findMistake(HostModule &host, ImplicitLocOpBuilder &b, Kernel kernel,
                       const Config &config) {
  auto statusIf = [&](Int condition, Status status, Int otherwise) {
    return condition.select(Int(b, host.getStatus(b, status)), otherwise);
  };
  Int allBits = config.sharedBytes;
  for (const IntDims &dims : {config.grid, config.block, config.cluster})
    for (Int size : dims)
      allBits = allBits | size;
  Int status = statusIf(allBits.isAbove(UINT32_MAX),
                        Status::InvalidConfiguration, Int::i32(b, 0));
  if (kernel.forbidsCluster())
    status = statusIf((config.flags & unsigned(HasCluster)).differsFrom(0),
                      Status::InvalidClusterSize, status);
  return status;
}

/// A kernel's own cluster is the default for its launches.
static void applyKernelCluster(Config &config, Kernel kernel) {
  std::optional<Dims> fixed = kernel.getClusterDims();
  if (!fixed)
    return;
  Int isGiven = (config.flags & unsigned(HasCluster)).differsFrom(0);
  for (auto [size, own] : llvm::zip_equal(config.cluster, *fixed))
    size = isGiven.select(size, size.like(own));
  config.flags = config.flags | unsigned(HasCluster);
}

LogicalResult mlir::kl::lowerLaunch(HostModule &host, LaunchOp op) {
  Kernel kernel = Kernel::from(
      host.symbols.getTables().lookupNearestSymbolFrom(op, op.getKernel()));
  FailureOr<KernelParameters> parameters = getParameters(
      kernel, op.getArguments().getTypes(), [&] { return op.emitOpError(); });
  if (failed(parameters))
    return failure();

  ImplicitLocOpBuilder b(op.getLoc(), op);
  Config config = readConfig(host, b, op.getConfig());
  applyKernelCluster(config, kernel);
  Int mistake = findMistake(host, b, kernel, config);
  Int proceeds = mistake.equals(0);
  for (Int blocks : config.grid)
    proceeds = proceeds & blocks.differsFrom(0);
  Value status = proceeds.branch(
      b.getI32Type(),
      [&] {
        Value key = host.getKey(b, kernel);
        optIn(host, b, kernel, key, config);
        Value array =
            buildArgumentArray(host, b, op.getArguments(), *parameters);
        return callLaunch(host, b, key, config, array);
      },
      [&] { return mistake; });
  if (!op.getStatus())
    host.check(b, status, op, kernel.getSourceName());
  replaceOp(b, op, status);
  return success();
}
