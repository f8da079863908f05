#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"
#include "KernelLaunch/Dialect/Transforms/Fingerprint.h"
#include "KernelLaunch/Dialect/Transforms/Passes.h"
#include "Specialize.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace mlir::kl {
#define GEN_PASS_DEF_KLSPECIALIZEKERNELSPASS
#include "KernelLaunch/Dialect/Transforms/Passes.h.inc"
} // namespace mlir::kl

using namespace mlir;
using namespace mlir::kl;

using Launches = SmallVector<LaunchOp, 1>;

/// The kernels that nothing but these launches can reach.
static llvm::MapVector<Operation *, Launches>
findPrivateKernels(ModuleOp module) {
  llvm::MapVector<Operation *, Launches> kernels;
  DenseSet<Operation *> escaped;
  for (auto [user, symbol] : findDeviceReferences(module)) {
    if (auto launch = dyn_cast<LaunchOp>(user))
      kernels[symbol].push_back(launch);
    else
      escaped.insert(symbol);
  }
  kernels.remove_if([&](const auto &entry) {
    return !isa<gpu::GPUFuncOp>(entry.first) || escaped.contains(entry.first) ||
           entry.first->hasAttr(attr::exported);
  });
  return kernels;
}

/// What `get` gives for every launch, or null.
template <typename Get>
static auto findCommon(ArrayRef<LaunchOp> launches, Get get) {
  auto common = get(launches.front());
  bool isCommon = llvm::all_of(launches.drop_front(), [&](LaunchOp launch) {
    return get(launch) == common;
  });
  return isCommon ? common : decltype(common)();
}

static DenseI32ArrayAttr getSizes(LaunchOp launch,
                                  MixedDims LaunchShape::*dims) {
  auto config = launch.getConfig().getDefiningOp<ConfigureOp>();
  return config ? getConstantDims(config.getShape().*dims) : nullptr;
}

static void inferLaunchBounds(gpu::GPUFuncOp kernel,
                              ArrayRef<LaunchOp> launches) {
  int32_t most = 0;
  for (LaunchOp launch : launches) {
    DenseI32ArrayAttr block = getSizes(launch, &LaunchShape::block);
    if (!block)
      return;
    most = std::max(most, block[0] * block[1] * block[2]);
  }
  kernel->setAttr(attr::launchBounds,
                  LaunchBoundsAttr::get(kernel.getContext(), most, {}, {}, {}));
}

static void propagateSizes(gpu::GPUFuncOp kernel, ArrayRef<LaunchOp> launches) {
  auto findSizes = [&](MixedDims LaunchShape::*dims) {
    return findCommon(launches,
                      [&](LaunchOp op) { return getSizes(op, dims); });
  };
  if (DenseI32ArrayAttr grid = findSizes(&LaunchShape::grid))
    kernel.setKnownGridSizeAttr(grid);
  // Bounds that the user gave in a vendor's terms stay the only ones.
  if (Kernel::from(kernel).getKnownBlock() || kernel->hasAttr(attr::amdgpu) ||
      llvm::any_of(kernel->getDiscardableAttrs(), [](NamedAttribute attribute) {
        StringRef name = attribute.getName();
        return name.starts_with("nvvm.") || name.starts_with("rocdl.");
      }))
    return;
  bool hasOwnBounds = kernel->hasAttr(attr::launchBounds);
  if (DenseI32ArrayAttr block = findSizes(&LaunchShape::block)) {
    kernel.setKnownBlockSizeAttr(block);
    if (!hasOwnBounds)
      kernel->setAttr(attr::inferredBlock, UnitAttr::get(kernel.getContext()));
  } else if (!hasOwnBounds) {
    inferLaunchBounds(kernel, launches);
  }
}

static TypedAttr getScalarConstant(Value value) {
  auto constant = value.getDefiningOp<arith::ConstantOp>();
  return constant && isa<IntegerAttr, FloatAttr>(constant.getValue())
             ? constant.getValue()
             : nullptr;
}

/// The type of `buffer`, with the sizes that the host knows filled in.
static MemRefType getExactType(Value buffer) {
  auto type = dyn_cast<MemRefType>(buffer.getType());
  if (!type || type.hasStaticShape() || !type.getLayout().isIdentity())
    return {};
  auto source = dyn_cast<MemRefType>(skipCasts(buffer).getType());
  if (!source || source.getRank() != type.getRank())
    return {};
  SmallVector<int64_t> shape(type.getShape());
  auto alloc = buffer.getDefiningOp<AllocOp>();
  for (auto [dim, size] : llvm::enumerate(shape)) {
    std::optional<int64_t> known = source.getDimSize(dim);
    if (alloc && source.isDynamicDim(dim))
      known =
          getConstantIntValue(alloc.getSizes()[source.getDynamicDimIndex(dim)]);
    if (ShapedType::isDynamic(size) && known > 0 && known <= INT32_MAX)
      size = *known;
  }
  return type.clone(shape);
}

/// The sizes that both types give.
static MemRefType join(MemRefType first, MemRefType second) {
  if (!first || !second)
    return {};
  SmallVector<int64_t> shape(first.getShape());
  for (auto [size, other] : llvm::zip_equal(shape, second.getShape()))
    size = size == other ? size : ShapedType::kDynamic;
  return first.clone(shape);
}

static void propagateShape(OpBuilder &b, BlockArgument argument,
                           ArrayRef<LaunchOp> launches) {
  unsigned index = argument.getArgNumber();
  MemRefType exact =
      getExactType(LaunchOp(launches.front()).getArguments()[index]);
  for (LaunchOp launch : launches.drop_front())
    exact = join(exact, getExactType(launch.getArguments()[index]));
  if (!exact || exact == argument.getType())
    return;
  Type loose = argument.getType();
  argument.setType(exact);
  auto cast = memref::CastOp::create(b, argument.getLoc(), loose, argument);
  argument.replaceAllUsesExcept(cast, cast);
  for (LaunchOp launch : launches) {
    OpBuilder host(launch);
    OpOperand &operand = launch.getArgumentsMutable()[index];
    operand.set(
        memref::CastOp::create(host, launch.getLoc(), exact, operand.get()));
  }
}

/// Moves what is constant into the kernel, and drops what it then does not use.
static void propagateArguments(gpu::GPUFuncOp kernel,
                               ArrayRef<LaunchOp> launches) {
  auto b = OpBuilder::atBlockBegin(&kernel.front());
  SmallVector<Type> types;
  SmallVector<DictionaryAttr> attributes;
  // Attributions follow the arguments, and stay.
  BitVector unused(kernel.front().getNumArguments());
  for (auto [index, argument] :
       llvm::enumerate(kernel.getArguments().take_front(
           kernel.getFunctionType().getNumInputs()))) {
    if (TypedAttr constant = findCommon(launches, [&](LaunchOp launch) {
          return getScalarConstant(launch.getArguments()[index]);
        }))
      argument.replaceAllUsesWith(
          arith::ConstantOp::create(b, argument.getLoc(), constant));
    unused[index] = argument.use_empty();
    if (unused[index])
      continue;
    propagateShape(b, argument, launches);
    types.push_back(argument.getType());
    attributes.push_back(kernel.getArgAttrDict(index));
  }
  for (LaunchOp launch : launches)
    for (unsigned index : llvm::reverse(llvm::seq(unused.size())))
      if (unused[index])
        launch.getArgumentsMutable().erase(index);
  kernel.front().eraseArguments(unused);
  kernel.setFunctionType(b.getFunctionType(types, {}));
  kernel.setAllArgAttrs(attributes);
}

namespace {
struct SpecializeKernels
    : kl::impl::KLSpecializeKernelsPassBase<SpecializeKernels> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(flattenModules(getOperation())))
      return signalPassFailure();
    Fingerprinter fingerprint(keepLocations);
    DenseMap<std::pair<Digest, Operation *>, Operation *> firstOfKind;
    DeviceSymbols symbols;
    SmallVector<Operation *> duplicates;
    auto kernels = findPrivateKernels(getOperation());
    for (auto &[op, launches] : kernels) {
      auto kernel = cast<gpu::GPUFuncOp>(op);
      propagateSizes(kernel, launches);
      propagateArguments(kernel, launches);
      markBuffers(kernel, launches);
      if (kernels.size() == 1)
        break;
      // A name means the same only within one module.
      Operation *scope =
          symbols.getReachable(op).size() == 1 ? nullptr : op->getParentOp();
      Operation *first =
          firstOfKind.try_emplace({fingerprint(op), scope}, op).first->second;
      if (first == op)
        continue;
      for (LaunchOp launch : launches) {
        launch->setAttr(
            attr::sourceName,
            StringAttr::get(&getContext(), Kernel::from(op).getSourceName()));
        DeviceReference{launch, first}.update();
      }
      duplicates.push_back(op);
    }
    for (Operation *duplicate : duplicates)
      duplicate->erase();
  }
};
} // namespace
