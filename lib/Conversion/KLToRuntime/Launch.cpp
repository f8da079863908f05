// Lowers a launch, in each launch ABI.

#include "Launch.h"

#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"

using namespace mlir;
using namespace mlir::kl;

ArgumentArea::ArgumentArea(HostModule &host, ImplicitLocOpBuilder &b,
                           ArrayRef<KernelParameter> parameters,
                           int64_t extraBytes)
    : b(b) {
  Storage area = {.bytes = 8 * std::max<int64_t>(std::ssize(parameters), 1)};
  for (const KernelParameter &parameter : parameters)
    offsets.push_back(
        area.append(pad({parameter.storage.bytes,
                         std::max<int64_t>(parameter.storage.alignment, 8)})));
  offsets.push_back(area.append({extraBytes, 8}));
  base = host.getScratch(b, area);
}

Value ArgumentArea::getSlot(size_t index) const {
  return offsetPointer(b, base, offsets[index]);
}

Value ArgumentArea::getExtra() const { return getSlot(offsets.size() - 1); }

Value ArgumentArea::fill(ValueRange addresses) const {
  for (auto [index, address] : llvm::enumerate(addresses))
    LLVM::StoreOp::create(
        b, address, offsetPointer(b, base, 8 * static_cast<int64_t>(index)));
  return base;
}

Value mlir::kl::callLaunchKernel(HostModule &host, ImplicitLocOpBuilder &b,
                                 bool isCooperative, Value key,
                                 std::array<Value, 2> grid,
                                 std::array<Value, 2> block, Value arguments,
                                 Int sharedBytes, Value stream) {
  const HostTarget &target = host.target;
  SmallVector<Value> operands = {key};
  appendDim3(host, b, operands, grid);
  appendDim3(host, b, operands, block);
  operands.append({arguments,
                   sharedBytes.resize(
                       isCooperative ? target.api.cooperativeSharedBits : 64),
                   stream});
  std::string name = isCooperative ? "LaunchCooperativeKernel" : "LaunchKernel";
  if (target.options.defaultStream == DefaultStream::PerThread)
    name += target.api.perThreadSuffix;
  return host.callRuntime(b, name, operands);
}

void mlir::kl::optIn(HostModule &host, ImplicitLocOpBuilder &b, Kernel kernel,
                     Value key, Int sharedBytes) {
  const Chip &chip = *host.target.chips.back();
  if (chip.maxSharedBytes == chip.defaultSharedBytes ||
      host.target.findNewerSDKFor("FuncSetAttribute"))
    return;
  bool largeClusters = (kernel ? kernel.allowsNonPortableCluster()
                               : host.hasNonPortableKernel()) &&
                       host.target.allChipsHave(Feature::Clusters);
  if (!largeClusters && sharedBytes.getConstant() == 0)
    return;
  int64_t unused = 0;
  if (kernel && !kernel.isExternal() && !isPrebuilt(kernel->getParentOp())) {
    // Aligning tiles may pad each static array, and the dynamic area.
    constexpr int64_t mostGrowth = 1 + (leastTileAlignment / leastTileBytes);
    int64_t used = host.symbols.getStaticSharedBytes(kernel);
    unused = std::max<int64_t>(
        chip.defaultSharedBytes -
            (used == 0 ? 0 : (mostGrowth * used) + mostTileAlignment),
        0);
  }
  Int allowsLarge = Int::constant(b, 1, largeClusters);
  (allowsLarge | sharedBytes.isAbove(unused)).guard([&] {
    host.call(b, "kl.opt_in", Type(), {key, allowsLarge});
  });
}

namespace {
class LaunchLowering {
public:
  LaunchLowering(HostModule &host, LaunchOp op, Kernel kernel,
                 KernelParameters parameters)
      : host(host), op(op), kernel(kernel), parameters(std::move(parameters)),
        b(op.getLoc(), op), config(Config::read(host, b, op.getConfig())),
        isDirect(host.target.options.launchABI == LaunchABI::Direct) {}

  void run() {
    Int mistake = findMistake();
    Int proceeds = mistake.equals(0);
    for (Int blocks : config.grid)
      proceeds = proceeds & blocks.differsFrom(0);
    Value status = proceeds.branch(
        b.getI32Type(),
        [&] {
          Value key =
              kernel ? getKey(host, b, kernel) : host.lower(b, op.getCallee());
          optIn(host, b, kernel, key, config.sharedBytes);
          return isDirect ? launchDirectly(key) : launchThroughStub(key);
        },
        [&] { return mistake; });
    if (!op.getStatus())
      host.check(b, status, op, getKernelName());
    replaceOp(b, op, status);
  }

private:
  StringRef getKernelName() {
    if (auto name = op->getAttrOfType<StringAttr>(attr::sourceName))
      return name;
    return kernel ? kernel.getSourceName() : "";
  }

  /// HIP would drop the cluster, run a block that the code is not for, or
  /// report one that is too large as a kernel's fault.
  Int breaksAMDLimits() {
    Int breaks = config.hasAny(ConfigFlags::hasCluster) &
                 config.hasAny(ConfigFlags::cooperative);
    if (!kernel)
      return breaks;
    const Chip &chip = *host.target.chips.front();
    int64_t mostThreads = kernel.getThreadRange(chip).second;
    if (std::optional<Dims> known = kernel.getKnownBlock()) {
      for (auto [size, needed] : llvm::zip_equal(config.block, *known))
        breaks = breaks | size.differsFrom(needed);
    } else if (mostThreads < chip.maxBlockThreads) {
      Int threads = config.block[0] * config.block[1] * config.block[2];
      breaks = breaks | threads.isAbove(mostThreads);
    }
    return breaks;
  }

  /// The status of a launch that the runtime must not see, or else success.
  Int findMistake() {
    Int status = Int::i32(b, 0);
    auto refuseIf = [&](Int condition, Status error) {
      status = condition.select(Int(b, host.getStatus(b, error)), status);
    };
    Int highBits = Int::i64(b, 0);
    for (Int size : llvm::concat<Int>(config.grid, config.block, config.cluster,
                                      MutableArrayRef(config.sharedBytes)))
      if (size.getConstant().value_or(UINT64_MAX) > UINT32_MAX)
        highBits = highBits | size;
    refuseIf(highBits.isAbove(UINT32_MAX), Status::InvalidConfiguration);
    for (Value argument : op.getArguments())
      if (isa<UnrankedMemRefType>(argument.getType()))
        refuseIf(getRank(host.lower(b, argument)).isAbove(maxPassedRank),
                 Status::InvalidValue);
    if (kernel && kernel.forbidsCluster())
      refuseIf(config.hasAny(ConfigFlags::hasCluster),
               host.target.api.invalidClusterSize);
    if (host.target.isHIP())
      refuseIf(breaksAMDLimits(), Status::InvalidValue);
    // Only a configuration from another object can ask for what ours cannot do.
    if (unsigned lacking = ~getSupportedFlags() & ConfigFlags::all)
      refuseIf(config.hasAny(lacking), Status::InvalidValue);
    return status;
  }

  unsigned getSupportedFlags() const {
    const HostTarget &target = host.target;
    if (!isDirect || target.findNewerSDKFor("LaunchCooperativeKernel"))
      return 0;
    // Runtimes as old as the chips without clusters may lack the extended call.
    bool isExtended = target.chips.back()->has(Feature::Clusters) &&
                      !target.findNewerSDKFor("LaunchKernelExC");
    return ConfigFlags::cooperative |
           (isExtended ? ConfigFlags::hasCluster | ConfigFlags::programmatic
                       : 0);
  }

  Int getRank(Value unranked) {
    return {b, UnrankedMemRefDescriptor(unranked).rank(b, b.getLoc())};
  }

  /// Its descriptor is on the host's stack, so the kernel gets a copy.
  void storeUnranked(Value unranked, Value slot) {
    Int rank = getRank(unranked);
    LLVM::StoreOp::create(b, rank, slot);
    Value descriptor =
        UnrankedMemRefDescriptor(unranked).memRefDescPtr(b, b.getLoc());
    LLVM::MemcpyOp::create(b, offsetPointer(b, slot, 8), descriptor,
                           countDescriptorWords(rank) * 8, false);
  }

  Value getValue(const KernelParameter &parameter, Value lowered) {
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

  /// Returns where each parameter's value is.
  SmallVector<Value> storeParameters(const ArgumentArea &area) {
    auto lowered = llvm::map_to_vector(op.getArguments(), [&](Value argument) {
      return host.lower(b, argument);
    });
    SmallVector<Value> addresses;
    for (auto [index, parameter] : llvm::enumerate(parameters)) {
      Value value = getValue(parameter, lowered[parameter.argument]);
      bool isPointee = parameter.source == KernelParameter::Source::Pointee;
      // The runtime reads a struct where it is; a stub takes its own copy.
      addresses.push_back(isPointee && isDirect ? value : area.getSlot(index));
      if (isa<UnrankedMemRefType>(parameter.type))
        storeUnranked(value, addresses.back());
      else if (!isPointee)
        LLVM::StoreOp::create(b, value, addresses.back());
      else if (!isDirect)
        LLVM::MemcpyOp::create(b, addresses.back(), value,
                               Int::i64(b, parameter.storage.bytes), false);
    }
    return addresses;
  }

  /// A kernel's own cluster is the default for its launches.
  void applyKernelCluster() {
    std::optional<Dims> fixed = kernel ? kernel.getClusterDims() : std::nullopt;
    if (!fixed)
      return;
    Int isGiven = config.hasAny(ConfigFlags::hasCluster);
    for (auto [size, own] : llvm::zip_equal(config.cluster, *fixed))
      size = isGiven.select(size, size.like(own));
    config.flags = config.flags | ConfigFlags::hasCluster;
  }

  /// Makes the one runtime call that suits the configuration.
  Value launchDirectly(Value key) {
    ArgumentArea area(host, b, parameters);
    Value array = area.fill(storeParameters(area));
    unsigned supported = getSupportedFlags();
    if (supported & ConfigFlags::hasCluster)
      applyKernelCluster();
    auto callBasic = [&](bool isCooperative) {
      return callLaunchKernel(host, b, isCooperative, key,
                              packDim3(config.grid), packDim3(config.block),
                              array, config.sharedBytes, config.stream);
    };
    auto callExtended = [&] {
      SmallVector<Value> operands = {key, array};
      for (const IntDims &dims : {config.grid, config.block, config.cluster})
        llvm::append_range(operands, packDim3(dims));
      operands.append({config.sharedBytes, config.stream, config.flags});
      return host.call(b, "kl.launch_extended", b.getI32Type(), operands);
    };
    Type i32 = b.getI32Type();
    return config.hasAny(supported & ~ConfigFlags::cooperative)
        .branch(i32, callExtended, [&] {
          return config.hasAny(supported & ConfigFlags::cooperative)
              .branch(
                  i32, [&] { return callBasic(true); },
                  [&] { return callBasic(false); });
        });
  }

  Value launchThroughStub(Value key) {
    SmallVector<Value> operands;
    appendDim3(host, b, operands, packDim3(config.grid));
    appendDim3(host, b, operands, packDim3(config.block));
    operands.append({config.sharedBytes, config.stream});
    Value configured = host.target.options.launchABI == LaunchABI::Legacy
                           ? host.callRuntime(b, "ConfigureCall", operands)
                           : host.callInternal(b, "PushCallConfiguration",
                                               b.getI32Type(), operands);
    return Int(b, configured)
        .equals(0)
        .branch(
            b.getI32Type(), [&] { return callStub(key); },
            [&] { return configured; });
  }

  /// Another compiler's stub takes the toolkit's `CUtensorMap`, and not ours.
  void alignTensorMapsAsToolkit() {
    if (host.target.sdk && host.target.sdk->getMajor() < 13)
      return;
    for (KernelParameter &parameter : parameters)
      if (parameter.type && isTensorMap(parameter.type))
        parameter.storage.alignment = 128;
  }

  Value callStub(Value key) {
    if (kernel && kernel.isExternal())
      alignTensorMapsAsToolkit();
    SmallVector<CParameter> passed = classify(parameters, host.target.triple);
    SmallVector<Value> addresses =
        storeParameters(ArgumentArea(host, b, parameters));
    SmallVector<Value> operands;
    for (auto [parameter, address] : llvm::zip_equal(passed, addresses))
      for (auto [word, type] : llvm::enumerate(parameter.types))
        operands.push_back(
            parameter.isInMemory
                ? address
                : LLVM::LoadOp::create(
                      b, type,
                      offsetPointer(b, address,
                                    8 * static_cast<int64_t>(word))));

    bool isOurs = kernel && !kernel.isExternal();
    // Another compiler's stub returns nothing, so its status is the last error.
    if (!isOurs)
      host.callRuntime(b, "GetLastError");
    LLVM::CallOp call;
    if (kernel) {
      call = LLVM::CallOp::create(b, getStub(host, kernel), operands);
    } else {
      // HIP's key is a handle that holds the stub's address.
      operands.insert(operands.begin(),
                      host.target.isHIP()
                          ? LLVM::LoadOp::create(b, host.pointerType, key)
                          : key);
      call = LLVM::CallOp::create(
          b, getStubType(b.getContext(), passed, isOurs), operands);
    }
    call.setArgAttrsAttr(getStubArgumentAttributes(b.getContext(), passed));
    return isOurs ? call.getResult() : host.callRuntime(b, "GetLastError");
  }

  HostModule &host;
  LaunchOp op;
  /// Null for a launch of a `!kl.kernel`.
  Kernel kernel;
  KernelParameters parameters;
  ImplicitLocOpBuilder b;
  Config config;
  bool isDirect;
};
} // namespace

LogicalResult mlir::kl::lowerLaunch(HostModule &host, LaunchOp op) {
  auto emitError = [&] { return op.emitOpError(); };
  Kernel kernel;
  if (op.getKernel())
    kernel = Kernel::from(host.lookup(op, op.getKernelAttr()));
  FailureOr<KernelParameters> parameters =
      kernel ? getParameters(kernel, op.getArguments().getTypes(), emitError)
             : getParameters(op.getCallee().getType(), emitError);
  if (failed(parameters))
    return failure();
  LaunchLowering(host, op, kernel, std::move(*parameters)).run();
  return success();
}
