// Reporting a failure.

llvm.func @gpuRuntimeGetErrorString(i32) -> !llvm.ptr
llvm.func @gpuRuntimeStreamSynchronize(!llvm.ptr) -> i32
llvm.func @abort()
llvm.func @dprintf(i32, !llvm.ptr, ...) -> i32
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @strlen(!llvm.ptr) -> i64

llvm.mlir.global private constant @kl.error_format(
    "%s: error: %s%s%s%s failed: %s (error %d)\0A\00")
llvm.mlir.global private constant @kl.of_kernel(" of '\00")
llvm.mlir.global private constant @kl.no_driver(
    "no GPU driver was found, or it is older than the runtime\00")

// The default handler, which a program may replace.
llvm.func weak @kl_on_error(%operation: !llvm.ptr, %kernel: !llvm.ptr,
    %location: !llvm.ptr, %code: i32, %message: !llvm.ptr) {
  %null = llvm.mlir.zero : !llvm.ptr
  %one = llvm.mlir.constant(1 : i32) : i32
  %stderr = llvm.mlir.constant(2 : i32) : i32
  %format = llvm.mlir.addressof @kl.error_format : !llvm.ptr
  %of = llvm.mlir.addressof @kl.of_kernel : !llvm.ptr
  %quote = llvm.getelementptr %of[4] : (!llvm.ptr) -> !llvm.ptr, i8
  %empty = llvm.getelementptr %of[5] : (!llvm.ptr) -> !llvm.ptr, i8
  %letter = llvm.load %kernel : !llvm.ptr -> i8
  %nul = llvm.mlir.constant(0 : i8) : i8
  %named = llvm.icmp "ne" %letter, %nul : i8
  %open = llvm.select %named, %of, %empty : i1, !llvm.ptr
  %close = llvm.select %named, %quote, %empty : i1, !llvm.ptr
  %flushed = llvm.call @fflush(%null) : (!llvm.ptr) -> i32
  %written = llvm.call @dprintf(%stderr, %format, %location, %operation, %open,
      %kernel, %close, %message, %code) vararg(!llvm.func<i32 (i32, ptr, ...)>)
      : (i32, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr,
         !llvm.ptr, i32) -> i32
  llvm.call @exit(%one) : (i32) -> ()
  llvm.unreachable
}

// A site is three strings in a row: the operation, the kernel and the location.
llvm.func internal @kl.fail(%site: !llvm.ptr, %code: i32, %message: !llvm.ptr) {
  %first = llvm.call @strlen(%site) : (!llvm.ptr) -> i64
  %kernel = llvm.getelementptr %site[1, %first]
      : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
  %second = llvm.call @strlen(%kernel) : (!llvm.ptr) -> i64
  %location = llvm.getelementptr %kernel[1, %second]
      : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
  llvm.call @kl_on_error(%site, %kernel, %location, %code, %message)
      : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> ()
  llvm.call @abort() : () -> ()
  llvm.unreachable
}

llvm.func internal @kl.check(%status: i32, %site: !llvm.ptr) {
  %success = llvm.mlir.constant(0 : i32) : i32
  %ok = llvm.icmp "eq" %status, %success : i32
  llvm.cond_br %ok, ^done, ^failed
^done:
  llvm.return
^failed:
  // The runtime's own text blames the version of a driver that is not there.
  %insufficient_driver = llvm.mlir.constant(35 : i32) : i32
  %no_driver = llvm.icmp "eq" %status, %insufficient_driver : i32
  %ours = llvm.mlir.addressof @kl.no_driver : !llvm.ptr
  %theirs = llvm.call @gpuRuntimeGetErrorString(%status) : (i32) -> !llvm.ptr
  %message = llvm.select %no_driver, %ours, %theirs : i1, !llvm.ptr
  llvm.call @kl.fail(%site, %status, %message) : (!llvm.ptr, i32, !llvm.ptr) -> ()
  llvm.unreachable
}

// Blocking ops that share a later wait must have finished before a failure shows.
llvm.func internal @kl.check_and_wait(%status: i32, %site: !llvm.ptr,
    %stream: !llvm.ptr) {
  %success = llvm.mlir.constant(0 : i32) : i32
  %ok = llvm.icmp "eq" %status, %success : i32
  llvm.cond_br %ok, ^done, ^failed
^done:
  llvm.return
^failed:
  %waited = llvm.call @gpuRuntimeStreamSynchronize(%stream) : (!llvm.ptr) -> i32
  llvm.call @kl.check(%status, %site) : (i32, !llvm.ptr) -> ()
  llvm.unreachable
}
