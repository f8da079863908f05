#ifndef KL_CLUSTER_OPS_TD
#define KL_CLUSTER_OPS_TD

include "KernelLaunch/Dialect/IR/KLBase.td"

def KL_ClusterBarrierOp : KL_BarrierOp<"cluster_barrier"> {
  let summary = "Wait for every thread of the cluster, and see what they wrote";
  let description = [{
    CUDA's `cluster.sync()`.

    ```mlir
    kl.cluster_barrier
    ```
  }];
  let assemblyFormat = "attr-dict";
}

def KL_ClusterSharedOp : KL_Op<"cluster_shared", [Pure]> {
  let summary = "View another block's copy of a shared buffer";
  let description = [{
    CUDA's `cluster.map_shared_rank`. Blocks of a cluster are ranked with x
    varying fastest. The other block must have started and must not exit while
    the view is in use, so put a `kl.cluster_barrier` before and after. NVIDIA
    only.

    ```mlir
    %theirs = kl.cluster_shared %mine[%rank]
        : memref<64xf32, #gpu.address_space<workgroup>> to memref<64xf32>
    ```

    Constraints: (C1) the buffer is in workgroup memory; (C2) the view has the
    buffer's type without the memory space.
  }];
  let arguments = (ins
    Arg<AnyStridedMemRef, "this block's copy">:$buffer,
    Arg<Index, "the other block's rank in the cluster">:$rank);
  let results = (outs AnyMemRef:$view);
  let assemblyFormat = [{
    $buffer `[` $rank `]` attr-dict `:` type($buffer) `to` type($view)
  }];
  let hasVerifier = 1;
}

#endif
