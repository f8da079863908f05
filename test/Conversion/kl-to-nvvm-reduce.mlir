// RUN: kl-compile %s --target=sm_75 --emit=ptx | FileCheck %s --check-prefixes=CHECK,NO-INT,NO-FLOAT --implicit-check-not=redux
// RUN: kl-compile %s --target=sm_80 --emit=ptx | FileCheck %s --check-prefixes=CHECK,INT,NO-FLOAT --implicit-check-not=redux
// RUN: kl-compile %s --target=sm_100 --emit=ptx | FileCheck %s --check-prefixes=CHECK,INT,NO-FLOAT --implicit-check-not=redux
// RUN: kl-compile %s --target=sm_100a --emit=ptx | FileCheck %s --check-prefixes=CHECK,INT,FLOAT --implicit-check-not=redux

gpu.module @kernels {
  // CHECK-LABEL: .entry integers(
  // NO-INT: shfl.sync
  // INT-NOT: shfl.sync
  // INT: redux.sync.add.s32
  // INT: redux.sync.min.u32
  // INT: redux.sync.max.s32
  // INT: redux.sync.xor.b32
  // INT-NOT: shfl.sync
  gpu.func @integers(%v: i32, %out: memref<i32>) kernel {
    %0 = kl.warp_reduce add %v : i32
    %1 = kl.warp_reduce minui %0 : i32
    %2 = kl.warp_reduce maxsi %1 : i32
    %3 = kl.warp_reduce xor %2 : i32
    memref.store %3, %out[] : memref<i32>
    gpu.return
  }

  // CHECK-LABEL: .entry extremes(
  // NO-FLOAT: shfl.sync
  // FLOAT: redux.sync.max.f32
  // FLOAT: redux.sync.min.NaN.f32
  gpu.func @extremes(%v: f32, %out: memref<f32>) kernel {
    %0 = kl.warp_reduce maxnumf %v : f32
    %1 = kl.warp_reduce minimumf %0 : f32
    memref.store %1, %out[] : memref<f32>
    gpu.return
  }

  // CHECK-LABEL: .entry float_sum(
  // CHECK-COUNT-5: shfl.sync.bfly
  gpu.func @float_sum(%v: f32, %out: memref<f32>) kernel {
    %0 = kl.warp_reduce add %v : f32
    memref.store %0, %out[] : memref<f32>
    gpu.return
  }
}
