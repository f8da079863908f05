// Refuses IR that would exhaust the stack, or keep LLVM busy for hours.

#include "KernelLaunch/Dialect/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace mlir::kl;

static constexpr uint64_t maxParts = 1 << 20;
static constexpr uint64_t maxValueElements = 1 << 14;
static constexpr unsigned maxIntegerBits = 1 << 10;
static constexpr int64_t maxRank = 32;
static constexpr unsigned maxOperands = 1 << 15;
/// An object's code reaches its data by 32-bit offsets.
static constexpr int64_t maxConstantBytes = INT32_MAX;

static unsigned getDepth(AffineExpr expression, unsigned level = 1) {
  auto binary = dyn_cast<AffineBinaryOpExpr>(expression);
  if (!binary || level > maxNesting)
    return level;
  return std::max(getDepth(binary.getLHS(), level + 1),
                  getDepth(binary.getRHS(), level + 1));
}

namespace {
/// The extent of a type or attribute, were it written out without aliases.
struct Extent {
  unsigned depth = 0;
  uint64_t parts = 0;
};

class LimitChecker {
public:
  LogicalResult check(Operation *op, unsigned depth) {
    // A location that is too deep cannot be printed.
    if (!fits(measure(Attribute(op->getLoc()), 0)))
      return refuseExtent(UnknownLoc::get(op->getContext()), "a location");
    if (depth > maxNesting)
      return emitError(op->getLoc())
             << "regions nest deeper than the limit of " << maxNesting;
    // The value of a variable is data, and never in registers.
    bool isData = isa_and_present<LLVM::GlobalOp>(op->getParentOp());
    for (Type type : op->getResultTypes())
      if (failed(checkValue(op, type, isData)))
        return failure();
    if (op->getNumOperands() > maxOperands)
      return emitError(op->getLoc())
             << "an op has more operands than the limit of " << maxOperands;
    if (failed(checkAttributes(op)))
      return failure();
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (failed(check(block, depth)))
          return failure();
    return success();
  }

private:
  LogicalResult checkAttributes(Operation *op) {
    // Building every op's dictionary would cost as much as parsing it.
    bool hasOpenAttributes = isa<SymbolOpInterface>(op) ||
                             op->getName().getDialectNamespace() == "affine";
    DictionaryAttr all = hasOpenAttributes ? op->getAttrDictionary()
                                           : op->getRawDictionaryAttrs();
    if (!fits(measure(Attribute(all), 0)))
      return refuseExtent(op->getLoc(), "an attribute");
    for (NamedAttribute attribute : all)
      if (auto data = dyn_cast<ElementsAttr>(attribute.getValue());
          data && repeat(getStorage(data.getElementType()),
                         data.getShapedType().getShape())
                          .value_or(Storage())
                          .bytes > maxConstantBytes)
        return emitError(op->getLoc())
               << "a constant has more bytes than the limit of "
               << maxConstantBytes << "; load it at run time";
    return success();
  }

  LogicalResult check(Block &block, unsigned depth) {
    if (block.getNumArguments() > maxOperands)
      return emitError(block.getParentOp()->getLoc())
             << "a block has more arguments than the limit of " << maxOperands;
    for (Type type : block.getArgumentTypes())
      if (failed(checkValue(block.getParentOp(), type, /*isData=*/false)))
        return failure();
    return success(llvm::all_of(block, [&](Operation &op) {
      return succeeded(check(&op, depth + 1));
    }));
  }

  static bool fits(Extent extent) {
    return extent.depth <= maxNesting && extent.parts <= maxParts;
  }

  static LogicalResult refuseExtent(Location loc, StringRef what) {
    return emitError(loc) << what << " is beyond the limit of " << maxNesting
                          << " levels or " << maxParts << " parts";
  }

  template <typename Element>
  Extent measure(Element element, unsigned level) {
    // A struct that contains itself finds its own, empty entry.
    auto [entry, isNew] = extents.try_emplace(element.getAsOpaquePointer());
    if (!isNew)
      return entry->second;
    Extent extent = {.depth = level > maxNesting ? level : 1, .parts = 1};
    auto add = [&](auto part) {
      if (!part || !fits(extent))
        return;
      Extent inner = measure(part, level + 1);
      extent.depth = std::max(extent.depth, inner.depth + 1);
      extent.parts += inner.parts;
    };
    element.walkImmediateSubElements(add, add);
    if constexpr (std::is_same_v<Element, Attribute>) {
      if (auto map = dyn_cast<AffineMapAttr>(element))
        for (AffineExpr result : map.getValue().getResults())
          extent.depth = std::max(extent.depth, getDepth(result));
      // Locations share their callers, and nothing writes them out.
      if (isa<LocationAttr, LLVM::DINodeAttr>(element))
        extent.parts = 1;
    }
    return extents[element.getAsOpaquePointer()] = extent;
  }

  static uint64_t countElements(Type type) {
    uint64_t count = 1;
    if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
      return llvm::SaturatingMultiply(array.getNumElements(),
                                      countElements(array.getElementType()));
    if (auto vector = dyn_cast<VectorType>(type))
      for (int64_t size : vector.getShape())
        count = llvm::SaturatingMultiply<uint64_t>(count, size);
    return count;
  }

  LogicalResult checkValue(Operation *op, Type type, bool isData) {
    if (accepted.contains(type))
      return success();
    if (!fits(measure(type, 0)))
      return refuseExtent(op->getLoc(), "a type");
    if (isData)
      return success();
    auto refuse = [&](StringRef what, uint64_t limit) {
      return emitError(op->getLoc())
             << "a type has more " << what << " than the limit of " << limit;
    };
    WalkResult result = type.walk([&](Type part) -> WalkResult {
      if (countElements(part) > maxValueElements)
        return refuse("elements in one value", maxValueElements);
      if (part.isInteger() && part.getIntOrFloatBitWidth() > maxIntegerBits)
        return refuse("bits in an integer", maxIntegerBits);
      if (auto shaped = dyn_cast<ShapedType>(part);
          shaped && shaped.hasRank() && shaped.getRank() > maxRank)
        return refuse("dims", maxRank);
      return WalkResult::advance();
    });
    accepted.insert(type);
    return failure(result.wasInterrupted());
  }

  DenseMap<const void *, Extent> extents;
  DenseSet<Type> accepted;
};
} // namespace

LogicalResult mlir::kl::checkLimits(Operation *root) {
  return LimitChecker().check(root, 0);
}
