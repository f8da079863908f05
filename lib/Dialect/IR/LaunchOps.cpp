#include "KernelLaunch/Dialect/IR/KLDialect.h"

#include "KernelLaunch/Dialect/IR/KernelABI.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace mlir::kl;

//===----------------------------------------------------------------------===//
// kl.configure
//===----------------------------------------------------------------------===//

namespace {
/// A list of sizes as the op stores it.
struct Sizes {
  SmallVector<Value> values;
  DenseI64ArrayAttr literals;
};
} // namespace

/// Writes constants of at least `minimum` as literals, and drops trailing ones.
/// Smaller constants stay values, so that the op still verifies.
static Sizes splitSizes(Builder &builder, ArrayRef<OpFoldResult> sizes,
                        int64_t minimum) {
  while (sizes.size() > 1 && isOneInteger(sizes.back()))
    sizes = sizes.drop_back();
  Sizes result;
  SmallVector<int64_t> literals;
  for (OpFoldResult size : sizes) {
    std::optional<int64_t> constant = getConstantIntValue(size);
    if (constant && (*constant >= minimum || isa<Attribute>(size))) {
      literals.push_back(*constant);
      continue;
    }
    literals.push_back(ShapedType::kDynamic);
    result.values.push_back(cast<Value>(size));
  }
  result.literals = builder.getDenseI64ArrayAttr(literals);
  return result;
}

void ConfigureOp::build(OpBuilder &builder, OperationState &state,
                        const LaunchShape &shape, Value stream) {
  Sizes grid = splitSizes(builder, shape.grid, 0);
  Sizes block = splitSizes(builder, shape.block, 1);
  Sizes cluster =
      shape.cluster ? splitSizes(builder, *shape.cluster, 1) : Sizes();
  Sizes shared =
      shape.sharedBytes ? splitSizes(builder, shape.sharedBytes, 0) : Sizes();
  build(builder, state, grid.values, grid.literals, block.values,
        block.literals, cluster.values, cluster.literals, shared.values,
        shared.literals, stream, UnitAttr(), UnitAttr());
}

LaunchShape ConfigureOp::getShape() {
  auto merge = [&](DenseI64ArrayAttr literals, ValueRange values) {
    MixedDims dims;
    dims.fill(getAsIndexOpFoldResult(getContext(), 1));
    llvm::copy(getMixedValues(literals, values, getContext()), dims.begin());
    return dims;
  };
  LaunchShape shape = {.grid = merge(getStaticGridAttr(), getDynamicGrid()),
                       .block = merge(getStaticBlockAttr(), getDynamicBlock())};
  if (DenseI64ArrayAttr literals = getStaticClusterAttr())
    shape.cluster = merge(literals, getDynamicCluster());
  if (DenseI64ArrayAttr literals = getStaticSharedAttr())
    shape.sharedBytes = merge(literals, getDynamicShared()).front();
  return shape;
}

static LogicalResult verifySizes(ConfigureOp op, StringRef name,
                                 DenseI64ArrayAttr attribute, ValueRange values,
                                 size_t maxCount, int64_t minimum) {
  ArrayRef<int64_t> literals;
  if (attribute)
    literals = attribute.asArrayRef();
  if (attribute && (literals.empty() || literals.size() > maxCount)) // C1
    return op.emitOpError()
           << name << " takes "
           << (maxCount == 1 ? "one size" : "one to three dims") << ", got "
           << literals.size();
  if (size_t expected = llvm::count_if(literals, ShapedType::isDynamic);
      expected != values.size())
    return op.emitOpError() << name << " needs " << expected
                            << " dynamic sizes, got " << values.size();
  for (int64_t literal : literals)
    if (ShapedType::isStatic(literal) && literal < minimum) // C2
      return op.emitOpError() << name << " sizes must be at least " << minimum
                              << ", got " << literal;
  return success();
}

LogicalResult ConfigureOp::verify() {
  return failure(failed(verifySizes(*this, "grid", getStaticGridAttr(),
                                    getDynamicGrid(), 3, 0)) ||
                 failed(verifySizes(*this, "block", getStaticBlockAttr(),
                                    getDynamicBlock(), 3, 1)) ||
                 failed(verifySizes(*this, "cluster", getStaticClusterAttr(),
                                    getDynamicCluster(), 3, 1)) ||
                 failed(verifySizes(*this, "shared", getStaticSharedAttr(),
                                    getDynamicShared(), 1, 0)));
}

LogicalResult ConfigureOp::canonicalize(ConfigureOp op,
                                        PatternRewriter &rewriter) {
  auto hasConstant = [](ValueRange values, int64_t minimum) {
    return llvm::any_of(values, [&](Value value) {
      return getConstantIntValue(value) >= minimum;
    });
  };
  if (!hasConstant(op.getDynamicGrid(), 0) &&
      !hasConstant(op.getDynamicBlock(), 1) &&
      !hasConstant(op.getDynamicCluster(), 1) &&
      !hasConstant(op.getDynamicShared(), 0))
    return rewriter.notifyMatchFailure(op, "no value can become a literal");
  auto folded =
      ConfigureOp::create(rewriter, op.getLoc(), op.getShape(), op.getStream());
  folded.setCooperative(op.getCooperative());
  folded.setProgrammatic(op.getProgrammatic());
  folded->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  rewriter.replaceOp(op, folded);
  return success();
}

//===----------------------------------------------------------------------===//
// kl.launch, kl.kernel_ref and kl.synchronize
//===----------------------------------------------------------------------===//

/// C1 of both ops that name a kernel. Null after an error.
static Kernel resolveKernel(Operation *op, SymbolRefAttr name,
                            SymbolTableCollection &symbols) {
  Operation *callee = symbols.lookupNearestSymbolFrom(op, name);
  // MLIR may have yet to verify it.
  if (callee && failed(callee->getName().verifyInvariants(callee)))
    return {};
  Kernel kernel = Kernel::from(callee);
  if (!callee)
    op->emitOpError() << "refers to " << name << ", which is not defined";
  else if (!kernel)
    (op->emitOpError() << "refers to " << name
                       << ", which is not a kernel in a gpu.module")
            .attachNote(callee->getLoc())
        << "defined here";
  return kernel;
}

LogicalResult LaunchOp::verify() {
  if (!getKernel() == !getCallee()) // C1
    return emitOpError("needs a kernel's name or a !kl.kernel, and not both");
  if (!getCallee())
    return success();
  KernelType type = getCallee().getType();
  if (!llvm::equal(type.getArguments(), getArguments().getTypes())) // C3, C4
    return emitOpError() << "has arguments that do not suit " << type;
  return getParameters(type, [&] { return emitOpError(); });
}

LogicalResult LaunchOp::verifySymbolUses(SymbolTableCollection &symbols) {
  if (!getKernel())
    return success();
  Kernel kernel = resolveKernel(*this, getKernelAttr(), symbols);
  if (!kernel)
    return failure();
  auto emitError = [&] { return kernel.noteOn(emitOpError()); };
  if (kernel.getFunction().getNumResults() != 0) // C2
    return emitError() << "launches a kernel that returns "
                       << kernel.getFunction().getResultTypes()
                       << ", but a kernel must return nothing";
  return getParameters(kernel, getArguments().getTypes(), emitError); // C3, C4
}

LogicalResult KernelRefOp::verifySymbolUses(SymbolTableCollection &symbols) {
  Kernel kernel = resolveKernel(*this, getKernel(), symbols);
  if (!kernel)
    return failure();
  FailureOr<KernelType> expected =
      getKernelType(kernel, [&] { return kernel.noteOn(emitOpError()); });
  if (succeeded(expected) && *expected != getType()) // C2
    return kernel.noteOn(emitOpError()
                         << "gives " << getType() << ", but the kernel is a "
                         << *expected);
  return expected;
}

using Effects =
    SmallVectorImpl<SideEffects::EffectInstance<MemoryEffects::Effect>>;

static void addReadAndWrite(Effects &effects, OpOperand &buffer) {
  effects.emplace_back(MemoryEffects::Read::get(), &buffer);
  effects.emplace_back(MemoryEffects::Write::get(), &buffer);
}

static void addReadAndWriteOfAnything(Effects &effects) {
  effects.emplace_back(MemoryEffects::Read::get());
  effects.emplace_back(MemoryEffects::Write::get());
}

void LaunchOp::getEffects(Effects &effects) {
  effects.emplace_back(MemoryEffects::Write::get(), QueueResource::get());
  bool reachesFurther = false;
  for (OpOperand &argument : getArgumentsMutable()) {
    Type type = argument.get().getType();
    if (isa<BaseMemRefType>(type))
      addReadAndWrite(effects, argument);
    // Pointers, and whatever can hold one, may lead anywhere.
    Type element = getElementTypeOrSelf(type);
    reachesFurther |= !element.isIntOrIndexOrFloat() &&
                      !isa<ComplexType, VectorType>(element);
  }
  if (reachesFurther)
    addReadAndWriteOfAnything(effects);
}

void SynchronizeOp::getEffects(Effects &effects) {
  effects.emplace_back(MemoryEffects::Write::get(), QueueResource::get());
  for (OpOperand &buffer : getKeepMutable())
    addReadAndWrite(effects, buffer);
  // Whatever the earlier work writes becomes visible here.
  addReadAndWriteOfAnything(effects);
}
