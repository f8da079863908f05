// The plain data that crosses the C API: values, launches and diagnostics.

#ifndef KERNELLAUNCH_C_VALUES_H
#define KERNELLAUNCH_C_VALUES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum KlStatus {
  KlSuccess,
  /// The IR, a pipeline or an option is wrong, or a tool failed.
  KlCompileError,
  /// A wrong number of arguments, or one of the wrong kind or element type.
  KlTypeError,
  /// A wrong rank, shape, stride, alignment, device or launch shape, or a
  /// read-only array that the code writes.
  KlValueError,
  /// A number that its type cannot hold.
  KlOverflowError,
  /// A runtime call or host code failed.
  KlRuntimeError,
  /// One of the simulator's checks failed.
  KlSimulatorError,
} KlStatus;

typedef struct KlBytes {
  const char *data;
  size_t size;
} KlBytes;

/// Numbered as DLPack's type codes are, which also cover the 8-bit floats.
enum {
  KlSigned = 0,
  KlUnsigned = 1,
  KlFloat = 2,
  KlOpaque = 3,
  KlBFloat = 4,
  KlComplex = 5,
  KlBool = 6,
};

/// Numbered as DLPack's device types are.
enum {
  KlHostMemory = 1,
  KlCUDAMemory = 2,
  KlCUDAPinnedMemory = 3,
  KlROCmMemory = 10,
  KlROCmPinnedMemory = 11,
  KlCUDAManagedMemory = 13,
};

/// Memory that a host function returned, and that the caller now owns.
typedef struct KlAllocation KlAllocation;

typedef struct KlArray {
  /// The element whose indices are all zero.
  void *data;
  const int64_t *shape;
  /// Null for a contiguous, row-major array.
  const int64_t *strides;
  int32_t rank;
  /// `KlHostMemory` or one of its kin, and the GPU's number.
  int32_t memory;
  int32_t device;
  /// The size of one element, and `KlFloat` or one of its kin.
  uint32_t bits;
  uint8_t code;
  /// Whether strides count bytes rather than elements.
  bool hasByteStrides;
  bool isReadOnly;
  /// In a result. Null for a view of an argument or of a global.
  KlAllocation *allocation;
} KlArray;

typedef enum KlValueKind {
  /// A null pointer, or for a `!kl.stream`, the stream of the call.
  KlValueNone,
  /// Also for a pointer, stream or event.
  KlValueSigned,
  KlValueUnsigned,
  /// Is in `signedInteger`.
  KlValueBool,
  KlValueFloat,
  /// For a memref or a pointer.
  KlValueArray,
  /// Any value but a memref, as it is in memory.
  KlValueBytes,
  /// The members of a struct, array or vector.
  KlValueList,
  /// Is in `list`, as two floats.
  KlValueComplex,
  /// An integer of more than 64 bits, which can be passed only as bytes.
  KlValueHugeInteger,
  /// What a binding could not convert. `bytes` describes it for the error.
  KlValueOther,
} KlValueKind;

typedef struct KlValue {
  KlValueKind kind;
  union {
    int64_t signedInteger;
    uint64_t unsignedInteger;
    double real;
    KlArray array;
    KlBytes bytes;
    struct {
      const struct KlValue *items;
      size_t count;
    } list;
  };
} KlValue;

/// `<<<grid, block, sharedBytes, stream>>>`. A host function reads only the
/// stream.
typedef struct KlLaunch {
  int64_t grid[3];
  int64_t block[3];
  /// Zeros for none, or for the kernel's own.
  int64_t cluster[3];
  int64_t sharedBytes;
  /// The runtime's handle, or null for its default stream.
  void *stream;
  bool isCooperative;
  bool isProgrammatic;
} KlLaunch;

typedef enum KlSeverity { KlError, KlWarning, KlNote, KlRemark } KlSeverity;

typedef struct KlDiagnostic {
  KlSeverity severity;
  /// Empty, 0 and 0 if it has no place in a file.
  const char *file;
  unsigned line;
  unsigned column;
  const char *message;
  /// As a tool would print it.
  const char *text;
} KlDiagnostic;

/// How a call answers. Any function may be null. They are called one at a time
/// before the call returns, and what they get is valid until they return.
typedef struct KlCallbacks {
  void *user;
  /// Every failure comes with at least one error.
  void (*onDiagnostic)(void *user, const KlDiagnostic *diagnostic);
  /// The text or bytes that were asked for.
  void (*onOutput)(void *user, KlBytes output);
  /// Each result of a host function, in order.
  void (*onResult)(void *user, const KlValue *result);
  /// `klCall` is about to do more than enqueue a kernel, and has finished
  /// reading its arguments. An interpreter can let other threads run.
  void (*beforeWaiting)(void *user);
} KlCallbacks;

#ifdef __cplusplus
}
#endif

#endif
