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

def KL_LaunchOp : KL_HostOp<"launch", [AttrSizedOperandSegments,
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
    kl.launch %chosen<<<%config>>>(%x, %by) : (memref<?xf32>, f32) -> ()
    ```

    A kernel that is only declared, as a `func.func` or `llvm.func` with the
    attribute `gpu.kernel`, is one that a CUDA C++ or HIP object defines.

    Constraints: (C1) the callee is a kernel, by name or as a `!kl.kernel`; (C2) it returns nothing; (C3) it
    takes as many arguments as are given; (C4) of the same types.
  }];
  let arguments = (ins
    OptionalAttr<SymbolRefAttr>:$kernel,
    Arg<Optional<KL_Kernel>, "the kernel, if it is not named">:$callee,
    Arg<KL_Config, "grid, block and stream">:$config,
    Arg<Variadic<AnyType>, "the kernel's arguments">:$arguments);
  let results = (outs KL_OptionalStatus:$status);
  let assemblyFormat = [{
    custom<Callee>($kernel, $callee) `` custom<Chevrons>($config) `(` $arguments `)`
    attr-dict `:` functional-type($arguments, results)
    `` custom<CalleeType>(ref($callee), ref(type($arguments)), type($callee))
  }];
  let builders = [
    OpBuilder<(ins "::mlir::SymbolRefAttr":$kernel, "::mlir::Value":$config,
                   "::mlir::ValueRange":$arguments), [{
      build($_builder, $_state, /*status=*/::mlir::Type(), kernel,
            /*callee=*/::mlir::Value(), config, arguments);
    }]>];
  let hasVerifier = 1;
}

def KL_KernelRefOp : KL_HostOp<"kernel_ref", [Pure,
    DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Make a value of a kernel, to select, store or pass on";
  let description = [{
    ```mlir
    %k = kl.kernel_ref @kernels::@scale : !kl.kernel<(memref<?xf32>, f32)>
    ```

    Constraints: (C1) the symbol is a kernel; (C2) the type lists its arguments.
  }];
  let arguments = (ins SymbolRefAttr:$kernel);
  let results = (outs KL_Kernel:$result);
  let assemblyFormat = "$kernel attr-dict `:` qualified(type($result))";
}

def KL_OccupancyOp : KL_HostOp<"occupancy", [MemoryEffects<[MemRead<KL_Queue>]>]> {
  let summary = "Count the blocks of a kernel that the device holds at once";
  let description = [{
    For the current device, over all its multiprocessors. That is the largest
    cooperative grid, and a good size for a grid that loops over its work.

    ```mlir
    %blocks = kl.occupancy %k threads(%c256) shared(%bytes) : !kl.kernel<(memref<?xf32>)>
    ```
  }];
  let arguments = (ins
    KL_Kernel:$kernel,
    Arg<Index, "threads in a block">:$threads,
    Arg<Optional<Index>, "bytes of dynamic shared memory">:$shared);
  let results = (outs Index:$blocks);
  let assemblyFormat = [{
    $kernel `threads` `(` $threads `)` (`shared` `(` $shared^ `)`)? attr-dict
    `:` qualified(type($kernel))
  }];
}

def KL_GraphOp : KL_HostOp<"graph", [NoRegionArguments, NoTerminator, SingleBlock,
    RecursiveMemoryEffects]> {
  let summary = "Enqueue the same work again and again, as one graph";
  let description = [{
    Has the effect of its body. The first time, the body's work is captured as a
    CUDA or HIP graph; from then on one call replays it. When a value from outside
    the body has changed, the body runs again and the graph is brought up to date.
    Host memory that the body copies must stay as it is until a wait.

    ```mlir
    kl.graph stream(%s) {
      %config = kl.configure grid(%n) block(256) stream(%s)
      kl.launch @kernels::@first<<<%config>>>(%x) : (memref<?xf32>) -> ()
      kl.launch @kernels::@second<<<%config>>>(%x) : (memref<?xf32>) -> ()
    }
    ```

    Constraints: (C1) the body's only effects are those of `kl.launch`, `kl.memcpy`
    and `kl.memset`; (C2) each is on the graph's stream, and a launch takes its
    configuration straight from a `kl.configure`; (C3) no launch has a status;
    (C4) the body uses no unranked memref from outside.
  }];
  let arguments = (ins KL_OptionalStream:$stream);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = "(`stream` `(` $stream^ `)`)? attr-dict-with-keyword $region";
  let hasRegionVerifier = 1;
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
