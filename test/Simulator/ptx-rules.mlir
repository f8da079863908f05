// Rules of PTX that only hand-written `nvvm` ops can meet or break.
// RUN: %cases %s %t sm_90 | FileCheck %s

gpu.module @kernels {
  gpu.func @counted(%id: i32, %count: i32, %limit: index) kernel {
    %thread = gpu.thread_id x
    %stays = arith.cmpi ult, %thread, %limit : index
    scf.if %stays {
      nvvm.barrier id = %id number_of_threads = %count // <counted>
    }
    gpu.return
  }

  gpu.func @arrive_twice() kernel {
    nvvm.cluster.arrive
    nvvm.cluster.arrive // <again>
    nvvm.cluster.wait
    gpu.return
  }

  gpu.func @two_kinds() kernel {
    %lane = nvvm.read.ptx.sreg.laneid : i32
    %all = arith.constant -1 : i32
    %is_odd = arith.trunci %lane : i32 to i1
    scf.if %is_odd {
      %sum = nvvm.redux.sync add %lane, %all : i32 -> i32
      gpu.printf "%d", %sum : i32
    } else {
      %most = nvvm.redux.sync max %lane, %all : i32 -> i32 // <max>
      gpu.printf "%d", %most : i32
    }
    gpu.return
  }
}

// CHECK-LABEL: partial_warp_counts_in_full:
// CHECK-NEXT: silent
func.func @partial_warp_counts_in_full() {
  %id = arith.constant 1 : i32
  %count = arith.constant 64 : i32
  %limit = arith.constant 48 : index
  %config = kl.configure grid(1) block(48)
  kl.launch @kernels::@counted<<<%config>>>(%id, %count, %limit) : (i32, i32, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: exited_lanes_count:
// CHECK-NEXT: silent
func.func @exited_lanes_count() {
  %id = arith.constant 1 : i32
  %count = arith.constant 64 : i32
  %limit = arith.constant 60 : index
  %config = kl.configure grid(1) block(64)
  kl.launch @kernels::@counted<<<%config>>>(%id, %count, %limit) : (i32, i32, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: too_few_warps:
// CHECK-NEXT: <counted>: error: deadlock
func.func @too_few_warps() {
  %id = arith.constant 1 : i32
  %count = arith.constant 128 : i32
  %limit = arith.constant 96 : index
  %config = kl.configure grid(1) block(96)
  kl.launch @kernels::@counted<<<%config>>>(%id, %count, %limit) : (i32, i32, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: odd_count:
// CHECK-NEXT: <counted>: error: a barrier's count is not a positive multiple of 32
func.func @odd_count() {
  %id = arith.constant 1 : i32
  %count = arith.constant 48 : i32
  %limit = arith.constant 48 : index
  %config = kl.configure grid(1) block(48)
  kl.launch @kernels::@counted<<<%config>>>(%id, %count, %limit) : (i32, i32, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: high_id:
// CHECK-NEXT: <counted>: error: a barrier's id is above 15
func.func @high_id() {
  %id = arith.constant 16 : i32
  %count = arith.constant 32 : i32
  %limit = arith.constant 32 : index
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@counted<<<%config>>>(%id, %count, %limit) : (i32, i32, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: second_arrival:
// CHECK-NEXT: <again>: error: a thread arrives twice at the cluster barrier
func.func @second_arrival() {
  %config = kl.configure grid(2) block(32) cluster(2)
  kl.launch @kernels::@arrive_twice<<<%config>>>() : () -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: different_reductions:
// CHECK-NEXT: <max>: error: deadlock
func.func @different_reductions() {
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@two_kinds<<<%config>>>() : () -> ()
  kl.synchronize
  return
}
