// The element-by-element ops on a fragment work on each thread's own registers.
// RUN: kl-compile %s --target=sm_80 --emit=ptx -o - | FileCheck %s

!singles = !gpu.mma_matrix<16x16xf32, "COp">
!halves = !gpu.mma_matrix<16x16xf16, "COp">

gpu.module @kernels {
  // CHECK-LABEL: .entry square_first(
  // CHECK: wmma.load.c{{.*}}.f32
  // CHECK: mul.rn.f32
  // CHECK-NOT: mul.rn.f32
  // CHECK: wmma.store.d{{.*}}.f32
  gpu.func @square_first(%tile: memref<16x16xf32>) kernel {
    %c0 = arith.constant 0 : index
    %old = gpu.subgroup_mma_load_matrix %tile[%c0, %c0] {leadDimension = 16 : index} : memref<16x16xf32> -> !singles
    %first = gpu.subgroup_mma_extract_thread_local %old[%c0] : !singles -> f32
    %square = arith.mulf %first, %first : f32
    %new = gpu.subgroup_mma_insert_thread_local %square, %old[%c0] : f32, !singles -> !singles
    gpu.subgroup_mma_store_matrix %new, %tile[%c0, %c0] {leadDimension = 16 : index} : !singles, memref<16x16xf32>
    gpu.return
  }

  // CHECK-LABEL: .entry raise_to(
  // CHECK: wmma.load.c{{.*}}.f16
  // CHECK: {{(max|setp)\..*}}f16x2
  // CHECK: wmma.store.d{{.*}}.f16
  gpu.func @raise_to(%tile: memref<16x16xf16>, %floor: f16) kernel {
    %c0 = arith.constant 0 : index
    %old = gpu.subgroup_mma_load_matrix %tile[%c0, %c0] {leadDimension = 16 : index} : memref<16x16xf16> -> !halves
    %floors = gpu.subgroup_mma_constant_matrix %floor : !halves
    %new = gpu.subgroup_mma_elementwise maxf %old, %floors : (!halves, !halves) -> !halves
    gpu.subgroup_mma_store_matrix %new, %tile[%c0, %c0] {leadDimension = 16 : index} : !halves, memref<16x16xf16>
    gpu.return
  }
}
