// Threads that wait for a flag, which may never be set.
// RUN: %cases %s %t sm_90 gfx942 | FileCheck %s --match-full-lines

gpu.module @kernels {
  gpu.func @wait(%flag: memref<i32>, %setter: index, %waiter: index) kernel {
    %i0 = arith.constant 0 : i32
    %i1 = arith.constant 1 : i32
    %id = gpu.global_id x
    %sets = arith.cmpi eq, %id, %setter : index
    scf.if %sets {
      %old = memref.atomic_rmw addi %i1, %flag[] : (i32, memref<i32>) -> i32
    }
    %waits = arith.cmpi eq, %id, %waiter : index
    scf.if %waits {
      scf.while : () -> () {
        %seen = memref.atomic_rmw addi %i0, %flag[] : (i32, memref<i32>) -> i32 // <poll>
        %is_clear = arith.cmpi eq, %seen, %i0 : i32
        scf.condition(%is_clear)
      } do {
        scf.yield
      }
    }
    gpu.return
  }

  gpu.func @set_after_barrier(%flag: memref<i32>, %waiter: index) kernel {
    %i0 = arith.constant 0 : i32
    %i1 = arith.constant 1 : i32
    %thread = gpu.thread_id x
    %waits = arith.cmpi eq, %thread, %waiter : index
    scf.if %waits {
      scf.while : () -> () {
        %seen = memref.atomic_rmw addi %i0, %flag[] : (i32, memref<i32>) -> i32 // <before-barrier>
        %is_clear = arith.cmpi eq, %seen, %i0 : i32
        scf.condition(%is_clear)
      } do {
        scf.yield
      }
    }
    gpu.barrier
    %old = memref.atomic_rmw addi %i1, %flag[] : (i32, memref<i32>) -> i32
    gpu.return
  }

  // It polls two words in turn.
  gpu.func @wait_for_limit(%flag: memref<i32>, %limit: memref<i32>) kernel {
    %i0 = arith.constant 0 : i32
    scf.while : () -> () {
      %seen = memref.atomic_rmw addi %i0, %flag[] : (i32, memref<i32>) -> i32 // <two-loads>
      %needed = memref.atomic_rmw addi %i0, %limit[] : (i32, memref<i32>) -> i32 // <two-loads>
      %is_short = arith.cmpi ult, %seen, %needed : i32
      scf.condition(%is_short)
    } do {
      scf.yield
    }
    gpu.return
  }
}

// CHECK-LABEL: set_by_later_warp:
// CHECK-NEXT: silent
func.func @set_by_later_warp() {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %i0 = arith.constant 0 : i32
  %flag = kl.alloc() : memref<i32>
  kl.memset %flag, %i0 : memref<i32>, i32
  %config = kl.configure grid(1) block(128)
  kl.launch @kernels::@wait<<<%config>>>(%flag, %c64, %c0) : (memref<i32>, index, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: set_by_earlier_block:
// CHECK-NEXT: silent
func.func @set_by_earlier_block() {
  %c0 = arith.constant 0 : index
  %c640 = arith.constant 640 : index
  %i0 = arith.constant 0 : i32
  %flag = kl.alloc() : memref<i32>
  kl.memset %flag, %i0 : memref<i32>, i32
  %config = kl.configure grid(16) block(64)
  kl.launch @kernels::@wait<<<%config>>>(%flag, %c0, %c640) : (memref<i32>, index, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: set_by_resident_block:
// CHECK-NEXT: silent
func.func @set_by_resident_block() {
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %i0 = arith.constant 0 : i32
  %flag = kl.alloc() : memref<i32>
  kl.memset %flag, %i0 : memref<i32>, i32
  %config = kl.configure grid(2) block(64) cooperative
  kl.launch @kernels::@wait<<<%config>>>(%flag, %c64, %c0) : (memref<i32>, index, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: never_set:
// CHECK-NEXT: <poll>: error: deadlock
// CHECK-NEXT: kernel 'wait', block (0, 0, 0), thread (3, 0, 0) waits for memory that nothing changes
func.func @never_set() {
  %c3 = arith.constant 3 : index
  %c999 = arith.constant 999 : index
  %i0 = arith.constant 0 : i32
  %flag = kl.alloc() : memref<i32>
  kl.memset %flag, %i0 : memref<i32>, i32
  %config = kl.configure grid(1) block(4)
  kl.launch @kernels::@wait<<<%config>>>(%flag, %c999, %c3) : (memref<i32>, index, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: setter_held_at_barrier:
// CHECK-NEXT: <before-barrier>: error: deadlock
// CHECK-NEXT: kernel 'set_after_barrier', block (0, 0, 0), thread (1, 0, 0) waits for memory that nothing changes
func.func @setter_held_at_barrier() {
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %flag = kl.alloc() : memref<i32>
  kl.memset %flag, %i0 : memref<i32>, i32
  %config = kl.configure grid(1) block(2)
  kl.launch @kernels::@set_after_barrier<<<%config>>>(%flag, %c1) : (memref<i32>, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: limit_reached:
// CHECK-NEXT: silent
func.func @limit_reached() {
  %i0 = arith.constant 0 : i32
  %flag = kl.alloc() : memref<i32>
  kl.memset %flag, %i0 : memref<i32>, i32
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@wait_for_limit<<<%config>>>(%flag, %flag) : (memref<i32>, memref<i32>) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: limit_never_reached:
// CHECK-NEXT: <two-loads>: error: deadlock
func.func @limit_never_reached() {
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %flag = kl.alloc() : memref<i32>
  kl.memset %flag, %i0 : memref<i32>, i32
  %limit = kl.alloc() : memref<i32>
  kl.memset %limit, %i1 : memref<i32>, i32
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@wait_for_limit<<<%config>>>(%flag, %limit) : (memref<i32>, memref<i32>) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: set_by_other_stream:
// CHECK-NEXT: silent
func.func @set_by_other_stream() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %flag = kl.alloc() : memref<i32>
  kl.memset %flag, %i0 : memref<i32>, i32
  %a = kl.stream_create
  %b = kl.stream_create
  %first = kl.configure grid(1) block(1) stream(%a)
  kl.launch @kernels::@wait<<<%first>>>(%flag, %c1, %c0) : (memref<i32>, index, index) -> ()
  %config = kl.configure grid(1) block(1) stream(%b)
  kl.launch @kernels::@wait<<<%config>>>(%flag, %c0, %c1) : (memref<i32>, index, index) -> ()
  kl.synchronize
  return
}
