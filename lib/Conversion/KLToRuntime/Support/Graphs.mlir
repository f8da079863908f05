// Capturing and replaying the body of a `kl.graph`.

llvm.func @gpuRuntimeGetDevice(!llvm.ptr) -> i32
llvm.func @gpuRuntimeGetLastError() -> i32
llvm.func @gpuRuntimeStreamCreateWithFlags(!llvm.ptr, i32) -> i32
llvm.func @gpuRuntimeStreamDestroy(!llvm.ptr) -> i32
llvm.func @gpuRuntimeStreamIsCapturing(!llvm.ptr, !llvm.ptr) -> i32
llvm.func @gpuRuntimeStreamBeginCapture(!llvm.ptr, i32) -> i32
llvm.func @gpuRuntimeStreamEndCapture(!llvm.ptr, !llvm.ptr) -> i32
llvm.func @gpuRuntimeGraphInstantiateWithFlags(!llvm.ptr, !llvm.ptr, i64) -> i32
llvm.func @gpuRuntimeGraphExecUpdate(!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> i32
llvm.func @gpuRuntimeGraphLaunch(!llvm.ptr, !llvm.ptr) -> i32
llvm.func @gpuRuntimeGraphDestroy(!llvm.ptr) -> i32
llvm.func @gpuRuntimeGraphExecDestroy(!llvm.ptr) -> i32
llvm.func @gpuRuntimeDeviceSynchronize() -> i32
llvm.func @memcmp(!llvm.ptr, !llvm.ptr, i64) -> i32
llvm.func @pthread_rwlock_rdlock(!llvm.ptr) -> i32
llvm.func @pthread_rwlock_trywrlock(!llvm.ptr) -> i32
llvm.func @pthread_rwlock_unlock(!llvm.ptr) -> i32

// A wait for the whole device would break another thread's capture, and fail.
// Waits share this lock, and a capture holds it alone.
llvm.mlir.global private @kl.capture_lock(#llvm.zero) {alignment = 8 : i64}
    : !llvm.array<64 x i8>

llvm.func internal @kl.wait_between_captures() -> i32 {
  %lock = llvm.mlir.addressof @kl.capture_lock : !llvm.ptr
  %locked = llvm.call @pthread_rwlock_rdlock(%lock) : (!llvm.ptr) -> i32
  %status = llvm.call @gpuRuntimeDeviceSynchronize() : () -> i32
  %unlocked = llvm.call @pthread_rwlock_unlock(%lock) : (!llvm.ptr) -> i32
  llvm.return %status : i32
}

// The executable graph, the stream that captures it (the default stream cannot),
// whether a thread is using them, and their device. The key follows.
!state = !llvm.struct<(ptr, ptr, i32, i32, array<0 x i8>)>

llvm.func internal @kl.forget_graph(%state: !llvm.ptr) {
  %null = llvm.mlir.zero : !llvm.ptr
  %executable = llvm.load %state : !llvm.ptr -> !llvm.ptr
  %is_absent = llvm.icmp "eq" %executable, %null : !llvm.ptr
  llvm.cond_br %is_absent, ^done, ^destroy
^destroy:
  llvm.store %null, %state : !llvm.ptr, !llvm.ptr
  %destroyed = llvm.call @gpuRuntimeGraphExecDestroy(%executable) : (!llvm.ptr) -> i32
  llvm.br ^done
^done:
  llvm.return
}

llvm.func internal @kl.release_graph(%state: !llvm.ptr) {
  llvm.call @kl.forget_graph(%state) : (!llvm.ptr) -> ()
  %null = llvm.mlir.zero : !llvm.ptr
  %recorder_at = llvm.getelementptr %state[0, 1] : (!llvm.ptr) -> !llvm.ptr, !state
  %recorder = llvm.load %recorder_at : !llvm.ptr -> !llvm.ptr
  %is_absent = llvm.icmp "eq" %recorder, %null : !llvm.ptr
  llvm.cond_br %is_absent, ^done, ^destroy
^destroy:
  llvm.store %null, %recorder_at : !llvm.ptr, !llvm.ptr
  %destroyed = llvm.call @gpuRuntimeStreamDestroy(%recorder) : (!llvm.ptr) -> i32
  llvm.br ^done
^done:
  llvm.return
}

// Returns 0 to replay, 1 to capture the body, or 2 to run the body as plain
// launches: while another thread is here, captures or waits for the device, or the
// caller is itself capturing.
// `%stream_at` holds the graph's stream, and gets the body's.
llvm.func internal @kl.begin_graph(%state: !llvm.ptr, %key: !llvm.ptr, %bytes: i64,
    %stream_at: !llvm.ptr) -> i32 {
  %null = llvm.mlir.zero : !llvm.ptr
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %two = llvm.mlir.constant(2 : i32) : i32
  %answer = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  %recorder_at = llvm.getelementptr %state[0, 1] : (!llvm.ptr) -> !llvm.ptr, !state
  %busy_at = llvm.getelementptr %state[0, 2] : (!llvm.ptr) -> !llvm.ptr, !state
  %device_at = llvm.getelementptr %state[0, 3] : (!llvm.ptr) -> !llvm.ptr, !state
  %old_key = llvm.getelementptr %state[0, 4] : (!llvm.ptr) -> !llvm.ptr, !state
  %was_busy = llvm.atomicrmw xchg %busy_at, %one acquire : !llvm.ptr, i32
  %is_ours = llvm.icmp "eq" %was_busy, %zero : i32
  llvm.cond_br %is_ours, ^ask, ^done(%two : i32)
^ask:
  %stream = llvm.load %stream_at : !llvm.ptr -> !llvm.ptr
  llvm.store %zero, %answer : i32, !llvm.ptr
  %asked = llvm.call @gpuRuntimeStreamIsCapturing(%stream, %answer)
      : (!llvm.ptr, !llvm.ptr) -> i32
  %capturing = llvm.load %answer : !llvm.ptr -> i32
  %found = llvm.call @gpuRuntimeGetDevice(%answer) : (!llvm.ptr) -> i32
  %failed = llvm.or %asked, %found : i32
  %hindered = llvm.or %failed, %capturing : i32
  %is_free = llvm.icmp "eq" %hindered, %zero : i32
  llvm.cond_br %is_free, ^place, ^plain
^place:
  %device = llvm.load %answer : !llvm.ptr -> i32
  %old_device = llvm.load %device_at : !llvm.ptr -> i32
  %has_moved = llvm.icmp "ne" %device, %old_device : i32
  llvm.cond_br %has_moved, ^move, ^compare
^move:
  llvm.call @kl.release_graph(%state) : (!llvm.ptr) -> ()
  llvm.store %device, %device_at : i32, !llvm.ptr
  llvm.br ^compare
^compare:
  %executable = llvm.load %state : !llvm.ptr -> !llvm.ptr
  %exists = llvm.icmp "ne" %executable, %null : !llvm.ptr
  %difference = llvm.call @memcmp(%key, %old_key, %bytes)
      : (!llvm.ptr, !llvm.ptr, i64) -> i32
  %is_same = llvm.icmp "eq" %difference, %zero : i32
  %is_current = llvm.and %exists, %is_same : i1
  llvm.cond_br %is_current, ^done(%zero : i32), ^prepare
^prepare:
  %old_recorder = llvm.load %recorder_at : !llvm.ptr -> !llvm.ptr
  %is_first = llvm.icmp "eq" %old_recorder, %null : !llvm.ptr
  llvm.cond_br %is_first, ^create, ^lock
^create:
  %non_blocking = llvm.mlir.constant(1 : i32) : i32
  %created = llvm.call @gpuRuntimeStreamCreateWithFlags(%recorder_at, %non_blocking)
      : (!llvm.ptr, i32) -> i32
  %has_recorder = llvm.icmp "eq" %created, %zero : i32
  llvm.cond_br %has_recorder, ^lock, ^plain
^lock:
  %lock = llvm.mlir.addressof @kl.capture_lock : !llvm.ptr
  %locked = llvm.call @pthread_rwlock_trywrlock(%lock) : (!llvm.ptr) -> i32
  %has_lock = llvm.icmp "eq" %locked, %zero : i32
  llvm.cond_br %has_lock, ^capture, ^plain
^capture:
  %recorder = llvm.load %recorder_at : !llvm.ptr -> !llvm.ptr
  %relaxed = llvm.mlir.constant(2 : i32) : i32
  %began = llvm.call @gpuRuntimeStreamBeginCapture(%recorder, %relaxed)
      : (!llvm.ptr, i32) -> i32
  %has_begun = llvm.icmp "eq" %began, %zero : i32
  llvm.cond_br %has_begun, ^record, ^unlock
^unlock:
  %unlocked = llvm.call @pthread_rwlock_unlock(%lock) : (!llvm.ptr) -> i32
  llvm.br ^plain
^record:
  "llvm.intr.memcpy"(%old_key, %key, %bytes) <{isVolatile = false}>
      : (!llvm.ptr, !llvm.ptr, i64) -> ()
  llvm.store %recorder, %stream_at : !llvm.ptr, !llvm.ptr
  llvm.br ^done(%one : i32)
^plain:
  llvm.store %zero, %busy_at atomic release {alignment = 4 : i64} : i32, !llvm.ptr
  llvm.br ^done(%two : i32)
^done(%mode: i32):
  llvm.return %mode : i32
}

llvm.func internal @kl.end_capture(%state: !llvm.ptr, %graph_at: !llvm.ptr) -> i32 {
  %recorder_at = llvm.getelementptr %state[0, 1] : (!llvm.ptr) -> !llvm.ptr, !state
  %recorder = llvm.load %recorder_at : !llvm.ptr -> !llvm.ptr
  %status = llvm.call @gpuRuntimeStreamEndCapture(%recorder, %graph_at)
      : (!llvm.ptr, !llvm.ptr) -> i32
  %lock = llvm.mlir.addressof @kl.capture_lock : !llvm.ptr
  %unlocked = llvm.call @pthread_rwlock_unlock(%lock) : (!llvm.ptr) -> i32
  llvm.return %status : i32
}

// In place of `kl.end_graph`, when the body fails.
llvm.func internal @kl.abandon_graph(%state: !llvm.ptr, %mode: i32) {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %graph_at = llvm.alloca %one x !llvm.ptr : (i32) -> !llvm.ptr
  %is_capturing = llvm.icmp "eq" %mode, %one : i32
  llvm.cond_br %is_capturing, ^end, ^done
^end:
  %ended = llvm.call @kl.end_capture(%state, %graph_at) : (!llvm.ptr, !llvm.ptr) -> i32
  %has_graph = llvm.icmp "eq" %ended, %zero : i32
  llvm.cond_br %has_graph, ^destroy, ^leave
^destroy:
  %graph = llvm.load %graph_at : !llvm.ptr -> !llvm.ptr
  %destroyed = llvm.call @gpuRuntimeGraphDestroy(%graph) : (!llvm.ptr) -> i32
  llvm.br ^leave
^leave:
  // The key is no longer that of the old graph.
  llvm.call @kl.forget_graph(%state) : (!llvm.ptr) -> ()
  %busy_at = llvm.getelementptr %state[0, 2] : (!llvm.ptr) -> !llvm.ptr, !state
  llvm.store %zero, %busy_at atomic release {alignment = 4 : i64} : i32, !llvm.ptr
  llvm.br ^done
^done:
  llvm.return
}

// Ends the capture, and makes the executable graph match it.
llvm.func internal @kl.update_graph(%state: !llvm.ptr) -> i32 {
  %null = llvm.mlir.zero : !llvm.ptr
  %success = llvm.mlir.constant(0 : i32) : i32
  %words = llvm.mlir.constant(4 : i32) : i32
  %answer = llvm.alloca %words x i64 : (i32) -> !llvm.ptr
  %ended = llvm.call @kl.end_capture(%state, %answer) : (!llvm.ptr, !llvm.ptr) -> i32
  %has_ended = llvm.icmp "eq" %ended, %success : i32
  llvm.cond_br %has_ended, ^choose, ^fail
^fail:
  llvm.call @kl.forget_graph(%state) : (!llvm.ptr) -> ()
  llvm.return %ended : i32
^choose:
  %graph = llvm.load %answer : !llvm.ptr -> !llvm.ptr
  %executable = llvm.load %state : !llvm.ptr -> !llvm.ptr
  %is_first = llvm.icmp "eq" %executable, %null : !llvm.ptr
  llvm.cond_br %is_first, ^instantiate, ^update
^update:
  // HIP takes two places for the reason of a failure, and CUDA one.
  %updated = llvm.call @gpuRuntimeGraphExecUpdate(%executable, %graph, %answer, %answer)
      : (!llvm.ptr, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> i32
  %is_updated = llvm.icmp "eq" %updated, %success : i32
  llvm.cond_br %is_updated, ^done(%success : i32), ^replace
^replace:
  // The shape of the graph has changed, which is no error of the program's.
  %cleared = llvm.call @gpuRuntimeGetLastError() : () -> i32
  llvm.call @kl.forget_graph(%state) : (!llvm.ptr) -> ()
  llvm.br ^instantiate
^instantiate:
  %no_flags = llvm.mlir.constant(0 : i64) : i64
  %made = llvm.call @gpuRuntimeGraphInstantiateWithFlags(%state, %graph, %no_flags)
      : (!llvm.ptr, !llvm.ptr, i64) -> i32
  llvm.br ^done(%made : i32)
^done(%status: i32):
  %destroyed = llvm.call @gpuRuntimeGraphDestroy(%graph) : (!llvm.ptr) -> i32
  llvm.return %status : i32
}

llvm.func internal @kl.end_graph(%state: !llvm.ptr, %mode: i32, %stream: !llvm.ptr)
    -> i32 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  llvm.switch %mode : i32, ^launch [1: ^captured, 2: ^plain]
^plain:
  llvm.return %zero : i32
^captured:
  %updated = llvm.call @kl.update_graph(%state) : (!llvm.ptr) -> i32
  %is_ready = llvm.icmp "eq" %updated, %zero : i32
  llvm.cond_br %is_ready, ^launch, ^done(%updated : i32)
^launch:
  %executable = llvm.load %state : !llvm.ptr -> !llvm.ptr
  %launched = llvm.call @gpuRuntimeGraphLaunch(%executable, %stream)
      : (!llvm.ptr, !llvm.ptr) -> i32
  llvm.br ^done(%launched : i32)
^done(%status: i32):
  %busy_at = llvm.getelementptr %state[0, 2] : (!llvm.ptr) -> !llvm.ptr, !state
  llvm.store %zero, %busy_at atomic release {alignment = 4 : i64} : i32, !llvm.ptr
  llvm.return %status : i32
}
