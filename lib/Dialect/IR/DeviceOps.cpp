// The warp and cluster ops.

#include "KernelLaunch/Dialect/IR/KLDialect.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::kl;

bool mlir::kl::isLaneValue(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return !vector.isScalable() && isLaneValue(vector.getElementType());
  return type.isIntOrIndexOrFloat() ||
         isa<ComplexType, LLVM::LLVMPointerType>(type);
}

LogicalResult VoteOp::verify() {
  bool isBallot = getKind() == VoteKind::Ballot;
  if (isBallot == getType().isInteger(1)) // C1
    return emitOpError() << stringifyEnum(getKind()) << " gives "
                         << (isBallot ? "i32 or i64" : "i1") << ", got "
                         << getType();
  return success();
}

LogicalResult WarpReduceOp::verify() {
  using enum ReduceKind;
  ReduceKind kind = getKind();
  bool wantsFloat =
      llvm::is_contained({MinNumF, MaxNumF, MinimumF, MaximumF}, kind);
  bool isFloat = isa<FloatType>(getElementTypeOrSelf(getType()));
  if (kind != Add && kind != Mul && wantsFloat != isFloat) // C1
    return emitOpError() << stringifyEnum(kind) << " reduces "
                         << (wantsFloat ? "floats" : "integers") << ", got "
                         << getType();
  return success();
}

LogicalResult ClusterSharedOp::verify() {
  MemRefType type = getBuffer().getType();
  if (!isSharedMemory(type)) // C1
    return emitOpError() << "needs a buffer in workgroup memory, got " << type;
  MemRefType expected = MemRefType::Builder(type).setMemorySpace({});
  if (getType() != expected) // C2
    return emitOpError() << "gives " << expected << ", got " << getType();
  return success();
}
