// The steps of retargeting. They know the vendors' IR, and nothing of how our
// own lowering made it.

#ifndef KERNELLAUNCH_LIB_SIMULATOR_RETARGET_STEPS_H
#define KERNELLAUNCH_LIB_SIMULATOR_RETARGET_STEPS_H

#include "KernelLaunch/Simulator/Retarget.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace klsim {

constexpr unsigned sharedAddressSpace = 3;

/// Until the image is defined, code calls an emulation by this and its name.
constexpr llvm::StringLiteral emulationPrefix = "kl.sim.";

/// The `Site`s of one module.
class SiteTable {
public:
  explicit SiteTable(llvm::Module &module) : module(module) {}

  /// The address of `site`, with the source position of `place` filled in.
  llvm::Constant *add(Site site, const llvm::Instruction &place);
  void define();

private:
  llvm::Module &module;
  llvm::GlobalVariable *table = nullptr;
  llvm::SmallVector<llvm::Constant *> entries;
  llvm::StringMap<llvm::Constant *> files;
};

/// A function that is being retargeted.
struct Body {
  struct Call {
    Site site;
    bool converges;
  };

  llvm::Function *function;
  bool isKernel = false;
  /// The address of the `ThreadState`, once something has needed it.
  llvm::Value *state = nullptr;
  bool needsFibers = false;
  bool polls = false;
  uint64_t accessGranule = 0;
  uint64_t staticSharedBytes = 0;
  uint64_t dynamicSharedOffset = 0;
  uint64_t localBytes = 0;
  /// Each a `SharedVariable`.
  llvm::SmallVector<llvm::Constant *, 0> sharedVariables{};
  /// Its calls of emulations.
  llvm::DenseMap<llvm::Instruction *, Call> calls{};

  llvm::Value *getState();

  /// The address of the `ThreadState` member at `offset`.
  llvm::Value *getMember(llvm::IRBuilder<> &b, size_t offset) {
    return b.CreateConstInBoundsGEP1_64(b.getInt8Ty(), getState(), offset);
  }

  llvm::CallInst *callEmulation(llvm::IRBuilder<> &b,
                                const Emulation &emulation,
                                llvm::ArrayRef<llvm::Value *> words = {});
};

inline size_t getOffset(unsigned registerIndex) {
  return offsetof(ThreadState, registers) + (registerIndex * sizeof(uint32_t));
}

/// Whether an emulation can take a value of `type`, and the word that it takes.
bool fitsWord(llvm::Type *type);
llvm::Value *toWord(llvm::IRBuilder<> &b, llvm::Value *value);

/// Rewrite asynchronous copies, and AMD's buffer instructions, as plain
/// accesses that the checks can see.
void expandAsyncCopies(llvm::Function &function);
void expandBufferAccesses(llvm::Function &function, const mlir::kl::Chip &chip);

/// Has the runtime check each of the function's loads and stores.
void addDeviceChecks(Body &body);

/// Replaces the vendor's intrinsics and library calls.
std::optional<Refusal> replaceDeviceCalls(Body &body);

/// The CPU's form of a math library call or intrinsic, or null.
llvm::Value *buildMathCall(llvm::IRBuilder<> &b, llvm::CallInst &call);

/// Gives each shared variable a place in the block's memory.
void placeSharedVariables(llvm::Module &module,
                          llvm::MutableArrayRef<Body> bodies);

/// Whether `instruction` may be waiting for another thread to change memory.
bool mayPoll(const llvm::Instruction &instruction);

/// Makes loops that poll memory let other threads run.
void addYields(Body &body);

/// Numbers the calls of emulations, and has the thread record each as it comes.
void recordSites(Body &body, SiteTable &sites);

/// Builds the `KernelInfo` of a kernel, with the function that it points to.
llvm::Constant *describeKernel(Body &kernel, const Chip &chip);

/// `variables` are those that the device code itself defined.
void defineImage(llvm::Module &module, llvm::StringRef symbol, const Chip &chip,
                 bool hasChecks, llvm::ArrayRef<llvm::Constant *> kernels,
                 llvm::ArrayRef<llvm::GlobalVariable *> variables);

llvm::Constant *createString(llvm::Module &module, llvm::StringRef text);

/// A `List` of `elements`.
llvm::Constant *createList(llvm::Module &module,
                           llvm::ArrayRef<llvm::Constant *> elements);

} // namespace klsim

#endif
