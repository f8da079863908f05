// Barriers that some threads of a block never reach.
// RUN: %cases %s %t sm_90 gfx942 gfx1100 | FileCheck %s --match-full-lines

gpu.module @kernels {
  gpu.func @guarded(%limit: index) kernel {
    %thread = gpu.thread_id x
    %is_low = arith.cmpi ult, %thread, %limit : index
    scf.if %is_low {
      gpu.barrier // <guarded>
    }
    gpu.return
  }

  gpu.func @by_block(%limit: index) kernel {
    %block = gpu.block_id x
    %is_low = arith.cmpi ult, %block, %limit : index
    scf.if %is_low {
      gpu.barrier
    }
    gpu.return
  }

  // The fences keep the branches from being merged.
  gpu.func @branches(%limit: index) kernel {
    %thread = gpu.thread_id x
    %is_low = arith.cmpi ult, %thread, %limit : index
    scf.if %is_low {
      gpu.barrier // <then>
    } else {
      llvm.fence acquire
      gpu.barrier // <else>
      llvm.fence release
    }
    gpu.return
  }

  gpu.func @strided(%limit: index) kernel {
    %c128 = arith.constant 128 : index
    %thread = gpu.thread_id x
    scf.for %i = %thread to %limit step %c128 {
      gpu.barrier // <loop>
    }
    gpu.return
  }

  func.func private @sync() {
    gpu.barrier // <callee>
    return
  }

  gpu.func @calls(%limit: index) kernel {
    %thread = gpu.thread_id x
    %is_low = arith.cmpi ult, %thread, %limit : index
    func.call @sync() : () -> ()
    scf.if %is_low {
      func.call @sync() : () -> ()
    }
    gpu.return
  }
}

// CHECK-LABEL: all_inside:
// CHECK-NEXT: silent
func.func @all_inside() {
  %c128 = arith.constant 128 : index
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@guarded<<<%config>>>(%c128) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: none_inside:
// CHECK-NEXT: silent
func.func @none_inside() {
  %c0 = arith.constant 0 : index
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@guarded<<<%config>>>(%c0) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: one_thread_leaves:
// CHECK-NEXT: <guarded>: error: not all threads reach this barrier
// CHECK-NEXT: kernel 'guarded', block (0, 0, 0), thread (0, 0, 0) waits here
// CHECK-NEXT: kernel 'guarded', block (0, 0, 0), thread (127, 0, 0) has exited
func.func @one_thread_leaves() {
  %c127 = arith.constant 127 : index
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@guarded<<<%config>>>(%c127) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: whole_warps_leave:
// CHECK-NEXT: <guarded>: error: not all threads reach this barrier
// CHECK-NEXT: kernel 'guarded', block (0, 0, 0), thread (0, 0, 0) waits here
// CHECK-NEXT: kernel 'guarded', block (0, 0, 0), thread (64, 0, 0) has exited
func.func @whole_warps_leave() {
  %c64 = arith.constant 64 : index
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@guarded<<<%config>>>(%c64) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: partial_warp:
// CHECK-NEXT: silent
func.func @partial_warp() {
  %c45 = arith.constant 45 : index
  %config = kl.configure grid(1) block(45)
  kl.launch @kernels::@guarded<<<%config>>>(%c45) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: whole_block_leaves:
// CHECK-NEXT: silent
func.func @whole_block_leaves() {
  %c1 = arith.constant 1 : index
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@by_block<<<%config>>>(%c1) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: one_branch:
// CHECK-NEXT: silent
func.func @one_branch() {
  %c128 = arith.constant 128 : index
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@branches<<<%config>>>(%c128) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: both_branches:
// CHECK-NEXT: <then>: error: not all threads reach this barrier
// CHECK-NEXT: kernel 'branches', block (0, 0, 0), thread (0, 0, 0) waits here
// CHECK-NEXT: kernel 'branches', block (0, 0, 0), thread (64, 0, 0) waits at <else>
func.func @both_branches() {
  %c64 = arith.constant 64 : index
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@branches<<<%config>>>(%c64) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: equal_trip_counts:
// CHECK-NEXT: silent
func.func @equal_trip_counts() {
  %c384 = arith.constant 384 : index
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@strided<<<%config>>>(%c384) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: unequal_trip_counts:
// CHECK-NEXT: <loop>: error: not all threads reach this barrier
// CHECK-NEXT: kernel 'strided', block (0, 0, 0), thread (0, 0, 0) waits here
// CHECK-NEXT: kernel 'strided', block (0, 0, 0), thread (44, 0, 0) has exited
func.func @unequal_trip_counts() {
  %c300 = arith.constant 300 : index
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@strided<<<%config>>>(%c300) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: all_call:
// CHECK-NEXT: silent
func.func @all_call() {
  %c128 = arith.constant 128 : index
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@calls<<<%config>>>(%c128) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: some_call:
// CHECK-NEXT: <callee>: error: not all threads reach this barrier
// CHECK-NEXT: kernel 'calls', block (0, 0, 0), thread (0, 0, 0) waits here
// CHECK-NEXT: kernel 'calls', block (0, 0, 0), thread (1, 0, 0) has exited
func.func @some_call() {
  %c1 = arith.constant 1 : index
  %config = kl.configure grid(2) block(128)
  kl.launch @kernels::@calls<<<%config>>>(%c1) : (index) -> ()
  kl.synchronize
  return
}
