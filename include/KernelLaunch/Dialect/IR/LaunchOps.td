#ifndef KL_LAUNCH_OPS_TD
#define KL_LAUNCH_OPS_TD

include "KernelLaunch/Dialect/IR/KLBase.td"
include "mlir/IR/SymbolInterfaces.td"

def KL_ConfigureOp : KL_HostOp<"configure", [Pure, AttrSizedOperandSegments]> {
  let summary = "Describe the shape and stream of a launch";
  let description = [{
    Each size is a literal or an `index` value, and a missing dim is 1. The grid
    counts blocks, with or without clusters. `shared` is the bytes of dynamic
    shared memory. `cooperative` keeps all blocks resident at once, and
    `programmatic` lets the kernel start before the one ahead of it on the stream
    has finished, on chips that can.

    ```mlir
    %config = kl.configure grid(%rows, 4) block(256) shared(%bytes) stream(%s)
    ```

    Constraints: (C1) `grid`, `block` and `cluster` have one to three dims, and
    `shared` has one size; (C2) a literal in `block` or `cluster` is positive,
    and no other literal is negative.
  }];
  let arguments = (ins
    Variadic<Index>:$dynamic_grid, DenseI64ArrayAttr:$static_grid,
    Variadic<Index>:$dynamic_block, DenseI64ArrayAttr:$static_block,
    Variadic<Index>:$dynamic_cluster, OptionalAttr<DenseI64ArrayAttr>:$static_cluster,
    Variadic<Index>:$dynamic_shared, OptionalAttr<DenseI64ArrayAttr>:$static_shared,
    KL_OptionalStream:$stream,
    UnitAttr:$cooperative,
    UnitAttr:$programmatic);
  let results = (outs KL_Config:$config);
  let assemblyFormat = [{
    `grid` `` custom<Sizes>($dynamic_grid, $static_grid)
    `block` `` custom<Sizes>($dynamic_block, $static_block)
    oilist(`cluster` `` custom<Sizes>($dynamic_cluster, $static_cluster)
         | `shared` `` custom<Sizes>($dynamic_shared, $static_shared)
         | `stream` `(` $stream `)`
         | `cooperative` $cooperative
         | `programmatic` $programmatic)
    attr-dict
  }];
  let builders = [OpBuilder<(ins "const LaunchShape &":$shape,
                                 CArg<"::mlir::Value", "{}">:$stream)>];
  let extraClassDeclaration = "LaunchShape getShape();";
  let hasVerifier = 1;
  let hasCanonicalizeMethod = 1;
}

def KL_LaunchOp : KL_HostOp<"launch", [
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>,
    DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Enqueue a kernel";
  let description = [{
    Enqueues the kernel on the configuration's stream, does nothing else, and
    returns at once. An empty grid succeeds and launches nothing. Without a
    status result, a failure goes to `kl_on_error`.

    ```mlir
    %status = kl.launch @kernels::@scale<<<%config>>>(%x, %by) : (memref<?xf32>, f32) -> i32
    kl.launch @kernels::@scale<<<%config>>>(%x, %by) : (memref<?xf32>, f32) -> ()
    ```

    Constraints: (C1) the callee is a kernel; (C2) it returns nothing; (C3) it
    takes as many arguments as are given; (C4) of the same types.
  }];
  let arguments = (ins
    SymbolRefAttr:$kernel,
    Arg<KL_Config, "grid, block and stream">:$config,
    Arg<Variadic<AnyType>, "the kernel's arguments">:$arguments);
  let results = (outs KL_OptionalStatus:$status);
  let assemblyFormat = [{
    $kernel `` custom<Chevrons>($config) `(` $arguments `)` attr-dict
    `:` functional-type($arguments, results)
  }];
}

def KL_SynchronizeOp : KL_HostOp<"synchronize", [AttrSizedOperandSegments,
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "Wait for a stream, or for the whole device";
  let description = [{
    Faults of the work waited for surface here. A buffer must outlive the wait
    for its launch, and `keep` tells upstream's deallocation passes so.

    ```mlir
    kl.synchronize
    %status = kl.synchronize stream(%s) keep(%x : memref<?xf32>) -> i32
    ```
  }];
  let arguments = (ins
    Arg<Optional<KL_Stream>, "what to wait for; the device if absent">:$stream,
    Arg<Variadic<AnyRankedOrUnrankedMemRef>, "buffers that the work uses">:$keep);
  let results = (outs KL_OptionalStatus:$status);
  let assemblyFormat = [{
    (`stream` `(` $stream^ `)`)? (`keep` `(` $keep^ `:` type($keep) `)`)?
    attr-dict (`->` type($status)^)?
  }];
}

#endif
