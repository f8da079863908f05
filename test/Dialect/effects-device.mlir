// Other lanes wait for these ops, so no generic pass may move, merge or drop one.

// RUN: kl-opt %s --cse | FileCheck %s
// RUN: kl-opt %s --canonicalize | FileCheck %s
// RUN: kl-opt %s --loop-invariant-code-motion | FileCheck %s
// RUN: kl-opt %s --control-flow-sink | FileCheck %s
// RUN: kl-opt %s --remove-dead-values | FileCheck %s

// CHECK-LABEL: @unused
// CHECK-NEXT: kl.shuffle
// CHECK-NEXT: kl.vote
// CHECK-NEXT: kl.warp_reduce
// CHECK-NEXT: kl.sync_warp
// CHECK-NEXT: kl.cluster_barrier
func.func @unused(%v: i32, %p: i1) {
  %0:2 = kl.shuffle xor %v, %v : i32
  %1 = kl.vote any %p : i1
  %2 = kl.warp_reduce add %v : i32
  kl.sync_warp
  kl.cluster_barrier
  return
}

// CHECK-LABEL: @repeated_in_branch
// CHECK: kl.shuffle
// CHECK-NEXT: kl.vote
// CHECK-NEXT: kl.warp_reduce
// CHECK: scf.if
// CHECK-NEXT: kl.shuffle
// CHECK-NEXT: kl.vote
// CHECK-NEXT: kl.warp_reduce
func.func @repeated_in_branch(%v: i32, %p: i1) {
  %0:2 = kl.shuffle xor %v, %v : i32
  %1 = kl.vote ballot %p : i32
  %2 = kl.warp_reduce add %v : i32
  scf.if %p {
    %3:2 = kl.shuffle xor %v, %v : i32
    %4 = kl.vote ballot %p : i32
    %5 = kl.warp_reduce add %v : i32
    gpu.printf "", %0#0, %1, %2, %3#0, %4, %5 : i32, i32, i32, i32, i32, i32
  }
  return
}

// CHECK-LABEL: @loop_invariant
// CHECK: scf.for
// CHECK-NEXT: kl.shuffle
// CHECK-NEXT: kl.vote
// CHECK-NEXT: kl.warp_reduce
func.func @loop_invariant(%v: i32, %p: i1, %n: index, %step: index, %first: index) {
  scf.for %i = %first to %n step %step {
    %0:2 = kl.shuffle xor %v, %v : i32
    %1 = kl.vote ballot %p : i32
    %2 = kl.warp_reduce add %v : i32
  }
  return
}

// CHECK-LABEL: @load_across_barrier
// CHECK-NEXT: memref.load
// CHECK-NEXT: kl.sync_warp
// CHECK-NEXT: memref.load
// CHECK-NEXT: kl.cluster_barrier
// CHECK-NEXT: memref.load
func.func @load_across_barrier(%x: memref<f32, 3>) -> (f32, f32, f32) {
  %0 = memref.load %x[] : memref<f32, 3>
  kl.sync_warp
  %1 = memref.load %x[] : memref<f32, 3>
  kl.cluster_barrier
  %2 = memref.load %x[] : memref<f32, 3>
  return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @used_only_in_branch
// CHECK: kl.shuffle
// CHECK-NEXT: kl.vote
// CHECK-NEXT: kl.warp_reduce
// CHECK: scf.if
func.func @used_only_in_branch(%v: i32, %p: i1) {
  %0:2 = kl.shuffle xor %v, %v : i32
  %1 = kl.vote ballot %p : i32
  %2 = kl.warp_reduce add %v : i32
  scf.if %p {
    gpu.printf "", %0#0, %1, %2 : i32, i32, i32
  }
  return
}
