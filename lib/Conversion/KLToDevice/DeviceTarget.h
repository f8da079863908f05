// What the device lowering asks of a vendor. All else is written once.

#ifndef KERNELLAUNCH_LIB_CONVERSION_KLTODEVICE_DEVICETARGET_H
#define KERNELLAUNCH_LIB_CONVERSION_KLTODEVICE_DEVICETARGET_H

#include "Common/LaneMath.h"
#include "Common/LowerToLLVM.h"
#include "Common/ThreadIndices.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace mlir::kl {

/// The lanes that a warp op involves.
struct Lanes {
  /// One bit for each lane of the wave.
  Int members;
  /// An `i32`, at most the wave size.
  Int width;
  /// Whether each member is sure to take part, and they fill their segments.
  bool areAllPresent = false;
};

struct Shuffle {
  ShuffleMode mode;
  Int operand;
  Lanes lanes;
  /// Whether the op uses the in-range flag.
  bool needsFlag = false;
  /// On a path that seldom runs, which should claim no scarce hardware.
  bool isRare = false;
};

class DeviceTarget {
public:
  explicit DeviceTarget(const Chip &chip) : chip(chip) {}
  virtual ~DeviceTarget() = default;

  /// This thread's lane, as an `i32`.
  virtual Int getLane(ImplicitLocOpBuilder &b) const = 0;

  /// The lanes that happen to be executing together with this one.
  virtual Int getActiveLanes(ImplicitLocOpBuilder &b) const = 0;

  /// The members that take part and whose `predicate` holds.
  virtual Int ballot(ImplicitLocOpBuilder &b, Value predicate,
                     Int members) const = 0;

  /// Replaces each `i32` of `words` with the source lane's, and returns the
  /// in-range flag if it is needed.
  virtual Value shuffle(ImplicitLocOpBuilder &b, const Shuffle &request,
                        MutableArrayRef<Value> words) const = 0;

  virtual void syncLanes(ImplicitLocOpBuilder &b, Int members) const = 0;

  /// Reduces over `members` in one instruction, or returns null.
  virtual Value reduceNatively(ImplicitLocOpBuilder &b, ReduceKind kind,
                               Value value,
                               function_ref<Int()> getMembers) const {
    return {};
  }

  /// Rewrites `op` if the vendor has a way of its own.
  virtual void rewrite(ImplicitLocOpBuilder &b, Operation *op,
                       const LLVMTypeConverter &converter) const = 0;

  /// Gives `function` the vendor's form of what its attributes say.
  virtual void markKernel(Kernel kernel, LLVM::LLVMFuncOp function) const = 0;

  /// LLVM's name for the scope of all threads on one device.
  virtual StringRef getDeviceScope() const = 0;

  virtual LowerToLLVMOptions getOptions(MLIRContext *context) const = 0;
  virtual void addTypeConversions(LLVMTypeConverter &converter) const = 0;
  virtual void addPatterns(LLVMTypeConverter &converter,
                           RewritePatternSet &patterns,
                           ConversionTarget &target) const = 0;

  /// Mends an op that conversion has made.
  virtual void finish(Operation *op) const = 0;

  const Chip &chip;
};

LogicalResult lowerDevice(gpu::GPUModuleOp module, const DeviceTarget &target,
                          bool statesLanes);

/// The chip that a pass option names, or null after an error.
const Chip *parseChipOfVendor(Operation *module, const std::string &name,
                              Vendor vendor);

/// Calls a function of a device library, declaring it. `result` may be null.
Value callFunction(ImplicitLocOpBuilder &b, StringRef name, Type result,
                   ValueRange arguments = {});

/// Calls an intrinsic that its dialect has no op for. `result` may be null.
Value callIntrinsic(ImplicitLocOpBuilder &b, const Twine &name, Type result,
                    ValueRange arguments = {});

} // namespace mlir::kl

#endif
