// The steps of retargeting. They know the vendors' IR, and nothing of how our
// own lowering made it.

#ifndef KERNELLAUNCH_LIB_SIMULATOR_RETARGET_STEPS_H
#define KERNELLAUNCH_LIB_SIMULATOR_RETARGET_STEPS_H

#include "KernelLaunch/Simulator/DeviceABI.h"
#include "KernelLaunch/Simulator/Retarget.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace klsim {

/// A function that is being retargeted.
struct Body {
  llvm::Function *function;
  bool isKernel = false;
  /// The address of the `ThreadState`, once something has needed it.
  llvm::Value *state = nullptr;
  bool needsFibers = false;
  uint64_t staticSharedBytes = 0;
  uint64_t dynamicSharedOffset = 0;

  llvm::Value *getState();

  /// The address of the `ThreadState` member at `offset`.
  llvm::Value *getMember(llvm::IRBuilder<> &b, size_t offset) {
    return b.CreateConstInBoundsGEP1_64(b.getInt8Ty(), getState(), offset);
  }

  llvm::Value *callEmulation(llvm::IRBuilder<> &b, const Emulation &emulation,
                             llvm::ArrayRef<llvm::Value *> words = {});

  /// The calls that need converged lanes.
  llvm::SmallVector<llvm::CallInst *> sites;
};

inline size_t getOffset(unsigned registerIndex) {
  return offsetof(ThreadState, registers) + (registerIndex * sizeof(uint32_t));
}

/// Replaces the vendor's intrinsics and library calls.
llvm::Error replaceDeviceCalls(Body &body);

/// The CPU's form of a math library call or intrinsic, or null.
llvm::Value *buildMathCall(llvm::IRBuilder<> &b, llvm::CallInst &call);

/// Gives each shared variable a place in the block's memory.
void placeSharedVariables(llvm::Module &module,
                          llvm::MutableArrayRef<Body> bodies);

/// Makes loops that poll memory let other threads run.
void addYields(Body &body);

/// Numbers the sites, so that the scheduler can tell which lanes run together.
void orderSites(Body &body);

/// Builds the `KernelInfo` of a kernel, with the function that it points to.
llvm::Constant *describeKernel(Body &kernel, const Chip &chip, bool needsFibers,
                               uint64_t localBytes);

llvm::Constant *createString(llvm::Module &module, llvm::StringRef text);

} // namespace klsim

#endif
