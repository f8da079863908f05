#include "KernelLaunch/Dialect/IR/KLDialect.h"

#include "KernelLaunch/Dialect/IR/KernelABI.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::kl;

bool mlir::kl::isGenericPointer(Type type) {
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(type);
  return pointer && pointer.getAddressSpace() == 0;
}

bool mlir::kl::isContiguous(MemRefType type) {
  return type.getLayout().isIdentity() ||
         (type.isStrided() && type.areTrailingDimsContiguous(type.getRank()));
}

bool mlir::kl::isSharedMemory(BaseMemRefType type) {
  Attribute space = type.getMemorySpace();
  if (auto number = dyn_cast_if_present<IntegerAttr>(space))
    return number.getValue() == sharedAddressSpace;
  return gpu::GPUDialect::isWorkgroupMemoryAddressSpace(space);
}

LogicalResult AllocOp::verify() {
  MemRefType type = getBuffer().getType();
  if (type.getNumDynamicDims() != getSizes().size()) // C1
    return emitOpError() << "needs one size for each of the "
                         << type.getNumDynamicDims() << " dynamic dims of "
                         << type << ", got " << getSizes().size();
  if (!type.getLayout().isIdentity()) // C2
    return emitOpError() << "needs the identity layout, got " << type;
  return success();
}

LogicalResult MemcpyOp::verify() {
  MemRefType target = getTarget().getType();
  MemRefType source = getSource().getType();
  if (failed(verifyCompatibleShape(target, source))) // C1
    return emitOpError() << "needs buffers of one shape, got " << target
                         << " and " << source;
  for (MemRefType type : {target, source})
    if (!type.isStrided()) // C2
      return emitOpError() << "needs a strided layout, got " << type;
  return success();
}

LogicalResult MemsetOp::verify() {
  MemRefType type = getTarget().getType();
  if (getValue().getType() != type.getElementType()) // C1
    return emitOpError() << "needs a value of the element type "
                         << type.getElementType() << ", got "
                         << getValue().getType();
  if (!type.isStrided()) // C2
    return emitOpError() << "needs a strided layout, got " << type;
  return success();
}

LogicalResult VariableOp::verifySymbolUses(SymbolTableCollection &symbols) {
  Operation *symbol = symbols.lookupNearestSymbolFrom(*this, getVariable());
  if (!symbol)
    return emitOpError() << "refers to " << getVariable()
                         << ", which is not defined";
  // MLIR may have yet to verify it.
  if (failed(symbol->getName().verifyInvariants(symbol)))
    return failure();
  auto emitError = [&] {
    InFlightDiagnostic error = emitOpError();
    error.attachNote(symbol->getLoc()) << "defined here";
    return error;
  };
  std::optional<Storage> storage = getVariableStorage(symbol);
  if (!storage) // C1
    return emitError() << "refers to " << getVariable()
                       << ", which is not a writable variable in the global or "
                          "constant memory of a gpu.module";
  MemRefType type = getType();
  std::optional<Storage> given =
      repeat(getStorage(type.getElementType()), type.getShape());
  if (!type.getLayout().isIdentity() || !given ||
      given->bytes != storage->bytes) // C2
    return emitError() << "needs a buffer of " << storage->bytes
                       << " bytes with the identity layout, got " << type;
  return success();
}
