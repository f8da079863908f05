// Builds cross-lane operations on any type from a vendor's 32-bit primitives.

#ifndef KERNELLAUNCH_LIB_CONVERSION_KLTODEVICE_WARPBUILDER_H
#define KERNELLAUNCH_LIB_CONVERSION_KLTODEVICE_WARPBUILDER_H

#include "DeviceTarget.h"

namespace mlir::kl {

/// How a reduction joins two values: by kind, or else by a region.
struct Combiner {
  std::optional<ReduceKind> kind;
  Region *region = nullptr;
};

class WarpBuilder {
public:
  WarpBuilder(ImplicitLocOpBuilder &b, const DeviceTarget &target,
              const LLVMTypeConverter &converter)
      : b(b), target(target), converter(converter) {}

  /// From an op's operands, either of which may be null.
  Lanes getLanes(Value mask, Value width);
  Lanes getWholeWave();

  /// The lanes that run this code together.
  Int getPresentLanes();

  /// The members of this lane's segment.
  Int getSegmentMembers(const Lanes &lanes);

  /// The value, and the in-range flag if the request needs it.
  std::pair<Value, Value> shuffle(const Shuffle &request, Value value);

  /// From `lane`, or if that is null, from the first active one.
  Value broadcast(Value value, Value lane);

  Value vote(VoteKind kind, Value predicate, const Lanes &lanes, Type type);

  /// Joins the lanes of a segment that are multiples of `stride` apart.
  Value reduce(const Combiner &combiner, Value value, const Lanes &lanes,
               unsigned stride = 1);

  Value reduce(gpu::SubgroupReduceOp op);
  Value reduce(gpu::AllReduceOp op);

  Int getBlockThreads();
  Int getWarpsInBlock();

private:
  /// The bits of `wave` for this lane's segment, moved down to bit 0.
  Int extractSegment(Int wave, Int width);
  Int getSegmentStart(Int width);

  Value combine(const Combiner &combiner, Value left, Value right);
  Value reduceFullSegments(const Combiner &combiner, Value value,
                           const Lanes &lanes, unsigned width, unsigned stride);
  Value reduceAnyLanes(const Combiner &combiner, Value value,
                       const Lanes &lanes, Int present, unsigned stride,
                       bool isRare);

  ImplicitLocOpBuilder &b;
  const DeviceTarget &target;
  const LLVMTypeConverter &converter;
};

} // namespace mlir::kl

#endif
