// The contract between retargeted device code and the simulator's runtime.

#ifndef KERNELLAUNCH_SIMULATOR_DEVICEABI_H
#define KERNELLAUNCH_SIMULATOR_DEVICEABI_H

#include "KernelLaunch/Target/RuntimeAPI.h"

#include <array>
#include <cstdint>
#include <string_view>

// Outside `mlir`, whose `Value` and `Type` would hide LLVM's.
namespace klsim {

using mlir::kl::Chip;
using mlir::kl::Dims;
using mlir::kl::Status;

/// The special registers. One with x, y and z takes three places.
enum Register : uint8_t {
  ThreadId = 0,
  BlockId = 3,
  BlockSize = 6,
  GridSize = 9,
  ClusterId = 12,
  ClusterCount = 15,
  BlockInCluster = 18,
  ClusterSize = 21,
  LastBlockInCluster = 24,
  ClusterRank = 27,
  ClusterBlocks = 28,
  Lane = 29,
  Warp = 30,
  WarpSize = 31,
  DynamicSharedBytes = 32,
  /// The high and low halves of a cooperative launch's workspace address.
  GridWorkspace = 33,
  RegisterCount = 36,
};

/// A place where code calls into the simulator.
struct Site {
  enum Flag : uint32_t {
    Reads = 1 << 0,
    Writes = 1 << 1,
    Atomic = 1 << 2,
    /// Orders what came before it, or what follows, for other threads.
    Releases = 1 << 3,
    Acquires = 1 << 4,
    /// May have padding that nothing writes.
    Aggregate = 1 << 5,
    /// The value that it stores is passed along.
    HasValue = 1 << 6,
  };

  const char *file;
  uint32_t line;
  uint32_t column;
  uint32_t flags;
  uint32_t alignment;
  /// Rises along every edge of the kernel but a loop's back edge.
  uint32_t order;
  /// The highest order in the outermost loop around it, or else its own.
  uint32_t loopEnd;
  /// The highest order of a converged operation that leads here, or 0.
  uint32_t follows;
  uint32_t reserved;
};

struct ThreadState {
  std::array<uint32_t, RegisterCount> registers;
  /// The block's shared memory: static variables, then the dynamic area.
  char *shared;
  /// AMD's hidden kernel arguments and dispatch packet.
  const void *hiddenArguments;
  const void *dispatchPacket;
  /// The latest site that the thread has reached.
  const Site *site;
};

struct Parameter {
  enum Kind : uint64_t { Bytes, Integer, Float, Pointer };

  Kind kind;
  uint64_t offset;
  uint64_t bytes;
};

// Every member of the rest is 64 bits wide, so that the layouts are plain.

template <typename Element>
struct List {
  const Element *first;
  uint64_t count;

  const Element *begin() const { return first; }
  const Element *end() const { return first + count; }
};

struct SharedVariable {
  const char *name;
  uint64_t offset;
  uint64_t bytes;
};

struct KernelInfo {
  const char *name;
  /// Runs one thread if `needsFibers`, and otherwise a whole block.
  void (*run)(ThreadState *state, const char *parameters);
  List<Parameter> parameters;
  List<SharedVariable> sharedVariables;
  uint64_t needsFibers;
  /// Whether it may wait for memory to change.
  uint64_t polls;
  /// With checks, a size that divides each of its accesses. Otherwise 0.
  uint64_t accessGranule;
  uint64_t staticSharedBytes;
  uint64_t dynamicSharedOffset;
  uint64_t localBytes;
  uint64_t minThreads;
  uint64_t maxThreads;
  /// Zeros when any size will do.
  std::array<uint64_t, 3> requiredBlock;
  std::array<uint64_t, 3> requiredCluster;
  /// Zero when unbounded.
  uint64_t maxClusterBlocks;
};

struct Variable {
  const char *name;
  char *address;
  uint64_t bytes;
};

/// An emulation that the code calls, for registration to look up.
struct Import {
  const char *name;
  void **function;
};

/// What host code registers in place of a fat binary or offload bundle.
struct Image {
  /// Tells it from the real images that a program may register too.
  static constexpr uint64_t currentMagic = 0x01'4D49534C4B;

  uint64_t magic;
  const char *chip;
  uint64_t hasChecks;
  List<KernelInfo> kernels;
  List<Variable> variables;
  List<Import> imports;
};

/// What an emulated operation needs from the scheduler.
enum class Needs : uint8_t {
  Nothing,
  /// A fiber of its own for each thread.
  Fibers,
  /// Fibers, and the lanes that hardware would run together at this point.
  Convergence,
};

/// Stands in for an intrinsic or library function of the same name. Each
/// argument and the result is a `uint64_t` that holds the value's bits; a pair
/// of results takes the low and high halves.
struct Emulation {
  std::string_view name;
  void *function;
  Needs needs;
};

const Emulation *findEmulation(std::string_view name);

} // namespace klsim

#endif
