#ifndef KL_MEMORY_OPS_TD
#define KL_MEMORY_OPS_TD

include "KernelLaunch/Dialect/IR/KLBase.td"
include "mlir/IR/SymbolInterfaces.td"

def KL_AllocOp : KL_QueueOp<"alloc", [AttrSizedOperandSegments]> {
  let summary = "Allocate device memory, in stream order";
  let description = [{
    The buffer is for work enqueued later on the stream. It is the program's to
    release with `kl.free`; upstream's buffer deallocation leaves it alone. The host
    can use a `managed` buffer too, at once and whenever no kernel is using it.

    ```mlir
    %x = kl.alloc(%n) stream(%s) : memref<?x8xf32>
    ```

    Constraints: (C1) one size for each dynamic dim; (C2) the identity layout.
  }];
  let arguments = (ins
    Arg<Variadic<Index>, "the dynamic sizes">:$sizes, KL_OptionalStream:$stream,
    UnitAttr:$managed);
  let results = (outs Res<AnyMemRef, "the buffer", [MemAlloc]>:$buffer);
  let assemblyFormat = [{
    `(` $sizes `)` (`stream` `(` $stream^ `)`)? (`managed` $managed^)?
    attr-dict `:` type($buffer)
  }];
  let hasVerifier = 1;
}

def KL_FreeOp : KL_QueueOp<"free"> {
  let summary = "Release device memory, in stream order";
  let description = [{
    A buffer that may be `managed` needs that word here too, and then the host
    waits for the device.

    ```mlir
    kl.free %x stream(%s) : memref<?x8xf32>
    ```
  }];
  let arguments = (ins
    Arg<AnyMemRef, "a buffer from `kl.alloc`", [MemFree]>:$buffer,
    KL_OptionalStream:$stream, UnitAttr:$managed);
  let assemblyFormat = [{
    $buffer (`stream` `(` $stream^ `)`)? (`managed` $managed^)?
    attr-dict `:` type($buffer)
  }];
}

def KL_MemcpyOp : KL_QueueOp<"memcpy", [
    AllElementTypesMatch<["target", "source"]>]> {
  let summary = "Copy between host and device buffers, in stream order";
  let description = [{
    Either side may be host or device memory. Sizes that differ at run time are
    an error.

    ```mlir
    kl.memcpy %device, %host stream(%s) : memref<?xf32>, memref<?xf32>
    ```

    Constraints: (C1) the shapes agree; (C2) both buffers have strided layouts.
  }];
  let arguments = (ins
    Arg<AnyMemRef, "where to copy to", [MemWrite]>:$target,
    Arg<AnyMemRef, "what to copy", [MemRead]>:$source,
    KL_OptionalStream:$stream);
  let assemblyFormat = [{
    $target `,` $source (`stream` `(` $stream^ `)`)? attr-dict
    `:` type($target) `,` type($source)
  }];
  let hasVerifier = 1;
}

def KL_MemsetOp : KL_QueueOp<"memset"> {
  let summary = "Fill a device buffer with one value, in stream order";
  let description = [{
    ```mlir
    kl.memset %x, %one stream(%s) : memref<?x8xf32>, f32
    ```

    Constraints: (C1) the value has the buffer's element type; (C2) the buffer
    has a strided layout.
  }];
  let arguments = (ins
    Arg<AnyMemRef, "the buffer", [MemWrite]>:$target,
    Arg<AnyType, "the value of every element">:$value,
    KL_OptionalStream:$stream);
  let assemblyFormat = [{
    $target `,` $value (`stream` `(` $stream^ `)`)? attr-dict
    `:` type($target) `,` type($value)
  }];
  let hasVerifier = 1;
}

class KL_HostMemoryOp<string mnemonic> : KL_QueueOp<mnemonic> {
  let arguments = (ins
    Arg<AnyUnrankedMemRef, "host memory", [MemRead, MemWrite]>:$buffer);
  let assemblyFormat = "$buffer attr-dict `:` type($buffer)";
}

def KL_HostRegisterOp : KL_HostMemoryOp<"host_register"> {
  let summary = "Let kernels use a buffer in host memory";
  let description = [{
    ```mlir
    kl.host_register %x : memref<*xf32>
    ```
  }];
}

def KL_HostUnregisterOp : KL_HostMemoryOp<"host_unregister"> {
  let summary = "End a `kl.host_register`";
  let description = [{
    ```mlir
    kl.host_unregister %x : memref<*xf32>
    ```
  }];
}

def KL_VariableOp : KL_HostOp<"variable", [MemoryEffects<[MemRead<KL_Queue>]>,
    DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Get the device buffer of a variable in a `gpu.module`";
  let description = [{
    For the current device. Copy to and from it as with any device buffer. A
    variable in memory space 4 is CUDA's `__constant__`: the host writes it, and
    kernels only read it.

    ```mlir
    %weights = kl.variable @kernels::@weights : memref<16xf32>
    ```

    Constraints: (C1) the symbol is a `memref.global` or `llvm.mlir.global` that is
    neither `constant` nor in workgroup memory; (C2) the buffer has a static shape,
    the identity layout and the variable's size.
  }];
  let arguments = (ins SymbolRefAttr:$variable);
  let results = (outs AnyStaticShapeMemRef:$buffer);
  let assemblyFormat = "$variable attr-dict `:` type($buffer)";
}

#endif
