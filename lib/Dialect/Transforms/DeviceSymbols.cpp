#include "KernelLaunch/Dialect/Transforms/DeviceSymbols.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kl;

static StringRef getReferenceName(Operation *user) {
  return isa<VariableOp>(user) ? "variable" : "kernel";
}

void DeviceReference::update() const {
  user->setAttr(
      getReferenceName(user),
      SymbolRefAttr::get(SymbolTable::getSymbolName(symbol->getParentOp()),
                         FlatSymbolRefAttr::get(symbol)));
}

SmallVector<DeviceReference> mlir::kl::findDeviceReferences(Operation *root) {
  SmallVector<DeviceReference> references;
  SymbolTableCollection tables;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<gpu::GPUModuleOp>(op))
      return WalkResult::skip();
    if (isa<LaunchOp, KernelRefOp, VariableOp, gpu::LaunchFuncOp>(op))
      if (auto name = op->getAttrOfType<SymbolRefAttr>(getReferenceName(op)))
        if (Operation *symbol = tables.lookupNearestSymbolFrom(op, name))
          references.push_back({op, symbol});
    return WalkResult::advance();
  });
  return references;
}

SmallVector<Operation *>
mlir::kl::getRegisteredVariables(gpu::GPUModuleOp module) {
  SmallVector<Operation *> variables;
  for (Operation &op : *module.getBody())
    if (op.hasAttr(attr::visible) && getVariableStorage(&op))
      variables.push_back(&op);
  return variables;
}

bool mlir::kl::needsImage(gpu::GPUModuleOp module) {
  return llvm::any_of(*module.getBody(), [](Operation &op) {
    Kernel kernel = Kernel::from(&op);
    return kernel ? !kernel.isExternal() : op.hasAttr(attr::visible);
  });
}

bool mlir::kl::mayReferToSymbols(Operation *op) {
  return isa<SymbolUserOpInterface, CallOpInterface, SymbolOpInterface>(op);
}

void mlir::kl::forEachSymbolRef(Operation *op,
                                function_ref<void(SymbolRefAttr)> visit) {
  if (!mayReferToSymbols(op))
    return;
  op->getAttrDictionary().walk<WalkOrder::PreOrder>([&](SymbolRefAttr symbol) {
    visit(symbol);
    return WalkResult::skip();
  });
}

int64_t mlir::kl::getVariableAlignment(Type elementType, uint64_t requested) {
  return std::max<int64_t>(
      {16, static_cast<int64_t>(requested), storageOf(elementType).alignment});
}

/// The bytes of an array, and the most padding that can come before it.
static int64_t getPaddedBytes(Type element, ArrayRef<int64_t> shape,
                              uint64_t requestedAlignment) {
  int64_t bytes = repeat(getStorage(element), shape).value_or(Storage()).bytes;
  if (bytes == 0)
    return 0;
  int64_t alignment = getVariableAlignment(element, requestedAlignment);
  return llvm::divideCeilSigned(bytes, 16) * 16 + (alignment - 16);
}

static int64_t getBufferBytes(Type type, uint64_t alignment) {
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref || !isSharedMemory(memref) || !memref.hasStaticShape())
    return 0;
  return getPaddedBytes(memref.getElementType(), memref.getShape(), alignment);
}

/// The shared memory that `op` itself declares.
static int64_t getSharedBytes(Operation *op) {
  return TypeSwitch<Operation *, int64_t>(op)
      .Case([](gpu::GPUFuncOp function) {
        int64_t bytes = 0;
        for (auto [index, buffer] :
             llvm::enumerate(function.getWorkgroupAttributions()))
          bytes += getBufferBytes(buffer.getType(),
                                  getRequestedAlignment(function, index));
        return bytes;
      })
      .Case<memref::AllocOp, memref::AllocaOp, memref::GlobalOp>(
          [](auto buffer) {
            return getBufferBytes(buffer.getType(),
                                  buffer.getAlignment().value_or(0));
          })
      .Case([](LLVM::GlobalOp global) -> int64_t {
        if (global.getAddrSpace() != sharedAddressSpace)
          return 0;
        return getPaddedBytes(global.getType(), {},
                              global.getAlignment().value_or(0));
      })
      .Case([](nvgpu::MBarrierCreateOp barriers) {
        return getPaddedBytes(IntegerType::get(barriers.getContext(), 64),
                              barriers.getType().getNumBarriers(), 0);
      })
      .Case([](gpu::AllReduceOp reduce) {
        return getPaddedBytes(reduce.getType(), allReduceScratchSlots, 0);
      })
      .Default([](Operation *) { return 0; });
}

uint64_t mlir::kl::getRequestedAlignment(gpu::GPUFuncOp function,
                                         unsigned index) {
  auto alignment =
      dyn_cast_if_present<IntegerAttr>(function.getWorkgroupAttributionAttr(
          index, LLVM::LLVMDialect::getAlignAttrName()));
  return alignment ? alignment.getValue().getLimitedValue(1 << 20) : 0;
}

const DeviceSymbols::Summary &DeviceSymbols::summarize(Operation *symbol) {
  auto [entry, isNew] = summaries.try_emplace(symbol);
  Summary &summary = entry->second;
  if (!isNew)
    return summary;
  symbol->walk([&](Operation *op) {
    ++summary.opCount;
    summary.hasGridBarrier |= isa<GridBarrierOp>(op);
    summary.sharedBytes += getSharedBytes(op);
    forEachSymbolRef(op, [&](SymbolRefAttr reference) {
      if (Operation *used = tables.lookupSymbolIn(symbol->getParentOp(),
                                                  reference.getRootReference()))
        summary.uses.push_back(used);
    });
  });
  return summary;
}

DeviceSymbols::Set DeviceSymbols::getReachable(Operation *symbol) {
  Set reachable;
  reachable.insert(symbol);
  for (size_t next = 0; next < reachable.size(); ++next)
    reachable.insert_range(summarize(reachable[next]).uses);
  return reachable;
}

int64_t DeviceSymbols::getStaticSharedBytes(Kernel kernel) {
  if (auto known = kernel->getAttrOfType<IntegerAttr>(attr::staticSharedBytes))
    return known.getInt();
  int64_t bytes = 0;
  for (Operation *symbol : getReachable(kernel.getFunction()))
    bytes += summarize(symbol).sharedBytes;
  return bytes;
}

bool DeviceSymbols::usesGridBarrier(Kernel kernel) {
  return llvm::any_of(
      getReachable(kernel.getFunction()),
      [&](Operation *symbol) { return summarize(symbol).hasGridBarrier; });
}
