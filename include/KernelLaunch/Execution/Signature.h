// What a caller needs to know of a kernel or host function, once the IR is
// gone.

#ifndef KERNELLAUNCH_EXECUTION_SIGNATURE_H
#define KERNELLAUNCH_EXECUTION_SIGNATURE_H

#include "KernelLaunch/Target/Chip.h"

#include <optional>
#include <string>
#include <vector>

namespace llvm {
struct fltSemantics;
} // namespace llvm

namespace mlir::kl {

/// The elements of the arrays that can stand for a memref.
struct ElementForm {
  /// As in `KlArray`.
  uint8_t code = 0;
  uint8_t bits = 0;
  /// Whether either sign will do.
  bool isSignless = false;
  /// For a vector, which an array holds along a last dim of its own; else 0.
  int64_t lanes = 0;
  int64_t bytes = 0;
  int64_t alignment = 1;
};

/// An array's element as NumPy names it, such as "float32".
std::string describeElement(uint8_t code, unsigned bits);

/// How a value lies in memory.
struct ValueForm {
  enum class Kind : uint8_t {
    Integer,
    Float,
    /// Of `fields`.
    Struct,
    /// `count` of `fields[0]`.
    Repeated,
    Complex,
    Pointer,
    Stream,
    /// An event or a kernel.
    Handle,
    MemRef,
    UnrankedMemRef,
  };
  enum class Sign : uint8_t { Either, Signed, Unsigned };

  Kind kind;
  /// Its MLIR type, for messages.
  std::string type;
  int64_t bytes = 0;
  /// In its struct.
  int64_t offset = 0;

  unsigned bits = 0;
  Sign sign = Sign::Either;
  const llvm::fltSemantics *semantics = nullptr;

  std::vector<ValueForm> fields;
  int64_t count = 0;

  ElementForm element;
  /// Each may be `ShapedType::kDynamic`. The identity layout has no strides.
  std::vector<int64_t> shape;
  std::vector<int64_t> strides;
  int64_t memrefOffset = 0;
};

struct SourcePlace {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
};

/// An argument or a result. `form.offset` is its place in the frame.
struct Slot {
  ValueForm form;
  std::string name;
  SourcePlace place;
  /// Where in the frame an unranked memref's descriptor goes.
  int64_t descriptorOffset = 0;

  // Of the memory that it points to.
  int64_t alignment = 1;
  bool isWritten = false;
  bool isAccessedByHost = false;
};

/// Its thunk takes the address of a frame, which holds the arguments and gets
/// the results. A kernel's frame starts with a `KernelFrame`.
struct Signature {
  std::string name;
  SourcePlace place;
  bool isKernel = false;
  std::vector<Slot> arguments;
  std::vector<Slot> results;
  int64_t frameBytes = 0;
  /// Why it has no thunk, if it has none.
  std::string obstacle;

  // What hardware would not refuse, but the kernel relies on.
  std::optional<Dims> knownGrid;
  std::optional<Dims> knownBlock;
  bool needsCooperative = false;
};

} // namespace mlir::kl

#endif
