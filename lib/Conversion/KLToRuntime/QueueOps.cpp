// Lowers streams, events, waits, memory ops and queries.

#include "Launch.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::kl;

namespace {
class QueueLowering {
public:
  QueueLowering(HostModule &host, Operation *op)
      : host(host), op(op), b(op->getLoc(), op) {}

  /// Builds the op's replacement, and returns its result if it has one.
  Value build() {
    return TypeSwitch<Operation *, Value>(op)
        .Case([&](DefaultStreamOp) { return host.lowerStream(b, {}); })
        .Case<StreamFromPtrOp, StreamToPtrOp>([&](auto) { return handle(); })
        .Case([&](SetDeviceOp) { return run("SetDevice", handle()); })
        .Case([&](HostRegisterOp registration) {
          return changeRegistration(registration.getBuffer().getType(), true);
        })
        .Case([&](HostUnregisterOp registration) {
          return changeRegistration(registration.getBuffer().getType(), false);
        })
        .Case([&](StreamCreateOp) { return create("StreamCreate", {}); })
        .Case([&](StreamFromPoolOp) { return takeFromPool(); })
        .Case([&](StreamDestroyOp) { return run("StreamDestroy", handle()); })
        .Case([&](EventCreateOp) {
          constexpr unsigned disableTiming = 2;
          return create("EventCreateWithFlags", {Int::i32(b, disableTiming)});
        })
        .Case([&](EventRecordOp record) {
          return run("EventRecord", {handle(), streamOf(record)});
        })
        .Case([&](EventWaitOp wait) {
          return run("StreamWaitEvent",
                     {streamOf(wait), handle(), Int::i32(b, 0)});
        })
        .Case([&](EventDestroyOp) { return run("EventDestroy", handle()); })
        .Case([&](KernelRefOp reference) {
          return getKey(host, b,
                        Kernel::from(host.lookup(op, reference.getKernel())));
        })
        .Case<SynchronizeOp, OccupancyOp, VariableOp, AllocOp, FreeOp, MemcpyOp,
              MemsetOp>([&](auto concrete) { return build(concrete); });
  }

private:
  Value handle() { return host.lower(b, op->getOperand(0)); }

  template <typename OpType>
  Value streamOf(OpType ordered) {
    return host.lowerStream(b, ordered.getStream());
  }

  Value run(StringRef name, ValueRange arguments) {
    host.check(b, host.callRuntime(b, name, arguments), op);
    return {};
  }

  /// Calls a function that returns a handle through its first argument.
  Value create(StringRef name, SmallVector<Value> arguments) {
    return query(host.pointerType, name, std::move(arguments));
  }

  Value query(Type type, StringRef name, SmallVector<Value> arguments) {
    Value slot = host.getScratch(b, {.bytes = 8, .alignment = 8});
    arguments.insert(arguments.begin(), slot);
    run(name, arguments);
    return LLVM::LoadOp::create(b, type, slot);
  }

  Value takeFromPool() {
    host.cleanups.insert({"kl.empty_pool", nullptr});
    Value slot = host.getScratch(b, {.bytes = 8, .alignment = 8});
    host.check(b, host.call(b, "kl.stream_from_pool", b.getI32Type(), slot),
               op);
    return LLVM::LoadOp::create(b, host.pointerType, slot);
  }

  Value castPointer(Value pointer, Type type) {
    return b.createOrFold<LLVM::AddrSpaceCastOp>(type, pointer);
  }

  Int getBytes(TypedValue<MemRefType> buffer) {
    Int bytes = getElementBytes(b, buffer.getType());
    for (unsigned dimension = 0; dimension < buffer.getType().getRank();
         ++dimension)
      bytes = bytes * host.getSize(b, buffer, dimension);
    return bytes;
  }

  /// A size that wraps around would give a small buffer and no error.
  Int multiplySaturating(Int left, Int right) {
    SmallVector<Value, 2> halves;
    b.createOrFold<arith::MulUIExtendedOp>(halves, b.getLoc(), left, right);
    return Int(b, halves[1]).equals(0).select(Int(b, halves[0]), left.like(-1));
  }

  Value changeRegistration(BaseMemRefType type, bool registers) {
    UnrankedMemRefDescriptor buffer(handle());
    Value rank = buffer.rank(b, b.getLoc());
    Value descriptor = buffer.memRefDescPtr(b, b.getLoc());
    Int elementBytes = getElementBytes(b, type);
    Value status = host.call(
        b, "kl.change_registration", b.getI32Type(),
        {rank, descriptor, elementBytes, Int::constant(b, 1, registers)});
    host.check(b, status, op);
    return {};
  }

  Value build(SynchronizeOp wait) {
    Value status;
    if (wait.getStream())
      status = host.callRuntime(b, "StreamSynchronize", streamOf(wait));
    else if (host.captures.empty())
      status = host.callRuntime(b, "DeviceSynchronize");
    else
      status = host.call(b, "kl.wait_between_captures", b.getI32Type());
    if (!wait.getStatus())
      host.check(b, status, op);
    return status;
  }

  Value build(OccupancyOp occupancy) {
    auto reference = occupancy.getKernel().getDefiningOp<KernelRefOp>();
    Kernel kernel = reference
                        ? Kernel::from(host.lookup(op, reference.getKernel()))
                        : Kernel();
    Int threads = Int::fromIndex(b, occupancy.getThreads(), 64);
    Int sharedBytes = occupancy.getShared()
                          ? Int::fromIndex(b, occupancy.getShared(), 64)
                          : Int::i64(b, 0);
    host.require(b, ~(threads | sharedBytes).isAbove(INT32_MAX), op,
                 Status::InvalidValue, "a size is negative or too large");
    optIn(host, b, kernel, handle(), sharedBytes);
    Type i32 = b.getI32Type();
    Int each(b, query(i32, "OccupancyMaxActiveBlocksPerMultiprocessor",
                      {handle(), threads.resize(32), sharedBytes}));
    Value device = query(i32, "GetDevice", {});
    Int count(b,
              query(i32, "DeviceGetAttribute",
                    {Int::i32(b, host.target.api.multiprocessorCountAttribute),
                     device}));
    return (each * count).toIndex();
  }

  Value build(VariableOp variable) {
    MemRefType type = variable.getType();
    Value shadow = getShadow(host, b, host.lookup(op, variable.getVariable()));
    Type pointer = cast<LLVM::LLVMStructType>(host.converter.convertType(type))
                       .getBody()[0];
    Value address = castPointer(create("GetSymbolAddress", {shadow}), pointer);
    Value mark =
        LLVM::IntToPtrOp::create(b, pointer, Value(Int::i64(b, globalMark)));
    return MemRefDescriptor::fromStaticShape(b, b.getLoc(), host.converter,
                                             type, mark, address);
  }

  Value build(AllocOp alloc) {
    MemRefType type = alloc.getType();
    Location loc = b.getLoc();
    auto descriptor =
        MemRefDescriptor::poison(b, loc, host.converter.convertType(type));
    Int count = Int::i64(b, 1);
    for (unsigned dimension :
         llvm::reverse(llvm::seq<unsigned>(type.getRank()))) {
      Int size =
          type.isDynamicDim(dimension)
              ? Int::fromIndex(
                    b, alloc.getSizes()[type.getDynamicDimIndex(dimension)], 64)
              : Int::i64(b, type.getDimSize(dimension));
      descriptor.setSize(b, loc, dimension, size);
      descriptor.setStride(b, loc, dimension, count);
      count = multiplySaturating(count, size);
    }
    Int bytes = multiplySaturating(count, getElementBytes(b, type));
    constexpr unsigned attachGlobal = 1;
    // No bytes would give an error or a null, which HIP does not free.
    bytes = bytes.equals(0).select(bytes.like(1), bytes);
    Value address =
        alloc.getManaged()
            ? create("MallocManaged", {bytes, Int::i32(b, attachGlobal)})
            : create("MallocAsync", {bytes, streamOf(alloc)});
    Value memory = castPointer(address, descriptor.getElementPtrType());
    descriptor.setAllocatedPtr(b, loc, memory);
    descriptor.setAlignedPtr(b, loc, memory);
    descriptor.setOffset(b, loc, Int::i64(b, 0));
    return descriptor;
  }

  Value build(FreeOp free) {
    Value memory = MemRefDescriptor(handle()).allocatedPtr(b, b.getLoc());
    memory = castPointer(memory, host.pointerType);
    if (!free.getManaged())
      return run("FreeAsync", {memory, streamOf(free)});
    // This call does not wait for the users of a stream-ordered buffer.
    run("StreamSynchronize", streamOf(free));
    return run("Free", memory);
  }

  Value build(MemcpyOp copy) {
    buildCopy(host, b, copy);
    return {};
  }

  /// `expandMemsets` has left only those that repeat one byte.
  Value build(MemsetOp fill) {
    std::optional<uint8_t> repeated = getRepeatedByte(fill.getValue());
    Int byte =
        repeated ? Int::i32(b, *repeated) : Int(b, fill.getValue()).resize(32);
    Int bytes = getBytes(fill.getTarget());
    // HIP cannot capture an empty one.
    bytes.differsFrom(0).guard([&] {
      run("MemsetAsync", {host.getFirstElement(b, fill.getTarget()), byte,
                          bytes, streamOf(fill)});
    });
    return {};
  }

  HostModule &host;
  Operation *op;
  ImplicitLocOpBuilder b;
};
} // namespace

void mlir::kl::lowerQueueOp(HostModule &host, Operation *op) {
  Value result = QueueLowering(host, op).build();
  ImplicitLocOpBuilder b(op->getLoc(), op);
  replaceOp(b, op, result);
}
