#ifndef KL_WARP_OPS_TD
#define KL_WARP_OPS_TD

include "KernelLaunch/Dialect/IR/KLBase.td"
include "KernelLaunch/Dialect/IR/KLEnums.td"

defvar KL_Mask = Arg<Optional<AnyTypeOf<[I32, I64]>>,
    "one bit for each lane that takes part; all lanes if absent">;
defvar KL_Width = Arg<Optional<I32>,
    "lanes in each segment of the warp, a power of two; 32 if absent">;
defvar KL_MaskAndWidth = [{
  oilist(`mask` `(` $mask `:` type($mask) `)` | `width` `(` $width `)`) attr-dict
}];

def KL_LaneValue : Type<CPred<"::mlir::kl::isLaneValue($_self)">,
    "integer, float, index, pointer, complex or fixed-length vector">;

def KL_ShuffleOp : KL_ConvergentOp<"shuffle", [
    AttrSizedOperandSegments, AllTypesMatch<["value", "result"]>]> {
  let summary = "Read a value from another lane";
  let description = [{
    CUDA's `__shfl_*_sync`, with the same answer on every target. The warp is cut
    into segments of `width` lanes. With `b` the lane operand modulo 32 (modulo
    64 for width 64), lane `i` reads:

    | Mode | Source lane | In range when |
    |---|---|---|
    | `idx` | lane `b mod width` of its segment | always |
    | `up` | `i - b` | it is in the same segment |
    | `down` | `i + b` | it is in the same segment |
    | `xor` | `i xor b` | it is in the same or an earlier segment |

    An out-of-range source gives the lane's own value and `false`. A source that
    does not take part gives an unspecified value; the simulator reports one that
    is in the mask and has exited, since that is nearly always a mistake.

    Every lane in the mask that has not exited must execute this op with the
    same mask and width, and no other lane may. On a 64-lane wave an `i32` mask
    applies to each half. Width 64 needs a 64-lane wave.

    ```mlir
    %other, %in_range = kl.shuffle xor %v, %c16 : f32
    %left, %has_left = kl.shuffle up %d, %c1 mask(%lanes : i32) width(%c8) : f64
    ```
  }];
  let arguments = (ins
    KL_ShuffleMode:$mode,
    Arg<KL_LaneValue, "what this lane offers">:$value,
    Arg<I32, "the lane, distance or xor mask">:$lane,
    KL_Mask:$mask, KL_Width:$width);
  let results = (outs KL_LaneValue:$result, I1:$in_range);
  let assemblyFormat =
      !strconcat("$mode $value `,` $lane", KL_MaskAndWidth, "`:` type($value)");
}

def KL_VoteOp : KL_ConvergentOp<"vote", [AttrSizedOperandSegments]> {
  let summary = "Combine a predicate over the lanes of a segment";
  let description = [{
    Mask and width are those of `kl.shuffle`. Bit `i` of a ballot is set when
    lane `i` of the segment takes part and its predicate is true. A ballot at
    width 64 needs the type `i64`.

    ```mlir
    %bits = kl.vote ballot %p : i32
    %every = kl.vote all %p mask(%lanes : i32) width(%c8) : i1
    ```

    Constraints: (C1) `ballot` gives `i32` or `i64`; `any` and `all` give `i1`.
  }];
  let arguments = (ins
    KL_VoteKind:$kind, I1:$predicate, KL_Mask:$mask, KL_Width:$width);
  let results = (outs AnyTypeOf<[I1, I32, I64]>:$result);
  let assemblyFormat =
      !strconcat("$kind $predicate", KL_MaskAndWidth, "`:` type($result)");
  let hasVerifier = 1;
}

def KL_ReducibleScalar : AnyTypeOf<[AnySignlessInteger, Index, AnyFloat]>;

def KL_WarpReduceOp : KL_ConvergentOp<"warp_reduce", [
    AttrSizedOperandSegments, AllTypesMatch<["value", "result"]>]> {
  let summary = "Reduce a value over the lanes of a segment";
  let description = [{
    Mask and width are those of `kl.shuffle`. Every lane that takes part gets the
    result for its segment. Lanes that are outside the mask, have exited, or are
    past the end of the block add nothing. Values combine in the same order on
    every target: neighbours, then pairs, then fours, and so on.

    ```mlir
    %sum = kl.warp_reduce add %v : f32
    %top = kl.warp_reduce maxsi %i width(%c8) : i32
    ```

    Constraints: (C1) the kind suits the element type.
  }];
  let arguments = (ins
    KL_ReduceKind:$kind,
    AnyTypeOf<[KL_ReducibleScalar,
               FixedVectorOfNonZeroRankOf<[KL_ReducibleScalar]>]>:$value,
    KL_Mask:$mask, KL_Width:$width);
  let results = (outs AnyType:$result);
  let assemblyFormat =
      !strconcat("$kind $value", KL_MaskAndWidth, "`:` type($value)");
  let hasVerifier = 1;
}

def KL_SyncWarpOp : KL_BarrierOp<"sync_warp", [AttrSizedOperandSegments]> {
  let summary = "Wait for the lanes of a segment, and see what they wrote";
  let description = [{
    CUDA's `__syncwarp`. Mask and width are those of `kl.shuffle`.

    ```mlir
    kl.sync_warp mask(%lanes : i32)
    ```
  }];
  let arguments = (ins KL_Mask:$mask, KL_Width:$width);
  let assemblyFormat = KL_MaskAndWidth;
}

#endif
