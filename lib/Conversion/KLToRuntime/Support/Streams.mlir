// The pool of streams.

llvm.func @gpuRuntimeGetDevice(!llvm.ptr) -> i32
llvm.func @gpuRuntimeStreamCreate(!llvm.ptr) -> i32
llvm.func @gpuRuntimeStreamDestroy(!llvm.ptr) -> i32

// Eight streams for each of 64 devices, each made when it is first wanted.
llvm.mlir.global private @kl.pool(#llvm.zero) {alignment = 8 : i64}
    : !llvm.array<512 x ptr>
llvm.mlir.global private @kl.pool_turn(0 : i32) {alignment = 4 : i64} : i32

llvm.func internal @kl.stream_from_pool(%result: !llvm.ptr) -> i32 {
  %null = llvm.mlir.zero : !llvm.ptr
  %success = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %width = llvm.mlir.constant(8 : i32) : i32
  %devices = llvm.mlir.constant(64 : i32) : i32
  %asked = llvm.call @gpuRuntimeGetDevice(%result) : (!llvm.ptr) -> i32
  %device = llvm.load %result : !llvm.ptr -> i32
  // A device beyond the pool gets its default stream.
  llvm.store %null, %result : !llvm.ptr, !llvm.ptr
  %is_known = llvm.icmp "eq" %asked, %success : i32
  %has_room = llvm.icmp "ult" %device, %devices : i32
  %is_pooled = llvm.and %is_known, %has_room : i1
  llvm.cond_br %is_pooled, ^take, ^done(%asked : i32)
^take:
  %counter = llvm.mlir.addressof @kl.pool_turn : !llvm.ptr
  %turn = llvm.atomicrmw add %counter, %one monotonic : !llvm.ptr, i32
  %column = llvm.urem %turn, %width : i32
  %pool = llvm.mlir.addressof @kl.pool : !llvm.ptr
  %slot = llvm.getelementptr %pool[%device, %column]
      : (!llvm.ptr, i32, i32) -> !llvm.ptr, !llvm.array<8 x ptr>
  llvm.br ^read
^read:
  %held = llvm.load %slot atomic acquire {alignment = 8 : i64}
      : !llvm.ptr -> !llvm.ptr
  llvm.store %held, %result : !llvm.ptr, !llvm.ptr
  %is_empty = llvm.icmp "eq" %held, %null : !llvm.ptr
  llvm.cond_br %is_empty, ^create, ^done(%success : i32)
^create:
  %created = llvm.call @gpuRuntimeStreamCreate(%result) : (!llvm.ptr) -> i32
  %exists = llvm.icmp "eq" %created, %success : i32
  llvm.cond_br %exists, ^publish, ^done(%created : i32)
^publish:
  %stream = llvm.load %result : !llvm.ptr -> !llvm.ptr
  %outcome = llvm.cmpxchg %slot, %null, %stream release monotonic
      : !llvm.ptr, !llvm.ptr
  %is_first = llvm.extractvalue %outcome[1] : !llvm.struct<(ptr, i1)>
  llvm.cond_br %is_first, ^done(%success : i32), ^withdraw
^withdraw:
  %destroyed = llvm.call @gpuRuntimeStreamDestroy(%stream) : (!llvm.ptr) -> i32
  llvm.br ^read
^done(%status: i32):
  llvm.return %status : i32
}

llvm.func internal @kl.empty_pool() {
  %null = llvm.mlir.zero : !llvm.ptr
  %first = llvm.mlir.addressof @kl.pool : !llvm.ptr
  %end = llvm.getelementptr %first[512] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
  llvm.br ^read(%first : !llvm.ptr)
^read(%slot: !llvm.ptr):
  %stream = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  %is_empty = llvm.icmp "eq" %stream, %null : !llvm.ptr
  llvm.cond_br %is_empty, ^advance, ^destroy
^destroy:
  llvm.store %null, %slot : !llvm.ptr, !llvm.ptr
  %destroyed = llvm.call @gpuRuntimeStreamDestroy(%stream) : (!llvm.ptr) -> i32
  llvm.br ^advance
^advance:
  %next = llvm.getelementptr %slot[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.ptr
  %is_last = llvm.icmp "eq" %next, %end : !llvm.ptr
  llvm.cond_br %is_last, ^done, ^read(%next : !llvm.ptr)
^done:
  llvm.return
}
