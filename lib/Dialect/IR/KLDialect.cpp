// Registers the dialect, and holds the code that ODS generates.

#include "KernelLaunch/Dialect/IR/KLDialect.h"

#include "EmptyAttributes.h"
#include "KernelLaunch/Dialect/IR/Kernel.h"
#include "Syntax.h"
#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Transforms/InliningUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kl;

namespace {
struct KLInliner : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
};

/// Stamps bytecode with a format version, which migrations will key on.
struct KLBytecode : BytecodeDialectInterface {
  explicit KLBytecode(Dialect *dialect) : BytecodeDialectInterface(dialect) {}

  static constexpr uint64_t formatVersion = 1;

  void writeVersion(DialectBytecodeWriter &writer) const final {
    writer.writeVarInt(formatVersion);
  }

  std::unique_ptr<DialectVersion>
  readVersion(DialectBytecodeReader &reader) const final {
    uint64_t version = 0;
    if (failed(reader.readVarInt(version)))
      return nullptr;
    if (version > formatVersion) {
      reader.emitError() << "this bytecode has kl format version " << version
                         << ", but this release reads up to " << formatVersion
                         << "; use a newer KernelLaunch";
      return nullptr;
    }
    return std::make_unique<DialectVersion>();
  }
};
} // namespace

#include "KernelLaunch/Dialect/IR/KLDialect.cpp.inc"
#include "KernelLaunch/Dialect/IR/KLEnums.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "KernelLaunch/Dialect/IR/KLAttributes.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "KernelLaunch/Dialect/IR/KLTypes.cpp.inc"

#define GET_OP_CLASSES
#include "KernelLaunch/Dialect/IR/KLOps.cpp.inc"

static constexpr std::optional<int32_t> absent;

LaunchBoundsAttr mlir::kl::getEmptyLaunchBounds(MLIRContext *context) {
  return mlir::detail::AttributeUniquer::get<LaunchBoundsAttr>(
      context, absent, absent, absent, absent);
}

AMDGPUAttr mlir::kl::getEmptyAMDGPUTuning(MLIRContext *context) {
  return mlir::detail::AttributeUniquer::get<AMDGPUAttr>(
      context, absent, absent, absent, absent, absent, absent);
}

void KLDialect::initialize() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "KernelLaunch/Dialect/IR/KLAttributes.cpp.inc"
      >();
  addTypes<
#define GET_TYPEDEF_LIST
#include "KernelLaunch/Dialect/IR/KLTypes.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "KernelLaunch/Dialect/IR/KLOps.cpp.inc"
      >();
  addInterfaces<KLInliner, KLBytecode>();
}

LogicalResult KLDialect::verifyOperationAttribute(Operation *op,
                                                  NamedAttribute attribute) {
  return verifyKernelAttribute(op, attribute);
}

LogicalResult KLDialect::verifyRegionArgAttribute(Operation *op, unsigned,
                                                  unsigned,
                                                  NamedAttribute attribute) {
  return op->emitError()
         << attribute.getName().getValue()
         << " applies only to a kernel, not to an argument or result";
}

LogicalResult KLDialect::verifyRegionResultAttribute(Operation *op,
                                                     unsigned region,
                                                     unsigned result,
                                                     NamedAttribute attribute) {
  return verifyRegionArgAttribute(op, region, result, attribute);
}

LogicalResult mlir::kl::verifyRunsOnHost(Operation *op) {
  if (op->getParentOfType<gpu::GPUModuleOp>() ||
      op->getParentOfType<gpu::LaunchOp>())
    return op->emitOpError("runs on the host and cannot be in device code");
  return success();
}
