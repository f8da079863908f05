// RUN: kl-opt %s --convert-gpu-to-kl | FileCheck %s

// CHECK: gpu.module @outlined_kernels
// CHECK: func.func private @lane()
// CHECK: gpu.func @fill_kernel(%arg0: memref<?xindex>) workgroup({{.*}}) kernel
// CHECK-SAME: #kl.cluster_dims<2, 1, 1>
// CHECK-SAME: known_block_size = array<i32: 2, 1, 1>
// CHECK: gpu.thread_id x
// CHECK: arith.constant 2 : index

// The host's copy of a function that only kernels call would not lower.
// CHECK-NOT: func.func private @lane
func.func private @lane() -> index {
  %lane = gpu.lane_id
  return %lane : index
}

// CHECK-LABEL: func.func @fill
// CHECK: kl.configure grid(%arg1) block(2) cluster(2)
// CHECK-NEXT: kl.launch @outlined_kernels::@fill_kernel<<<%{{.*}}>>>(%arg0) :
// CHECK-NEXT: kl.synchronize
func.func @fill(%x: memref<?xindex>, %n: index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  gpu.launch clusters(%cx, %cy, %cz) in (%sx = %c2, %sy = %c1, %sz = %c1)
             blocks(%bx, %by, %bz) in (%gx = %n, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%dx = %c2, %dy = %c1, %dz = %c1)
             workgroup(%tile: memref<4xf32, #gpu.address_space<workgroup>>) {
    %lane = func.call @lane() : () -> index
    %sum = arith.addi %lane, %c2 : index
    memref.store %sum, %x[%tx] : memref<?xindex>
    gpu.terminator
  }
  return
}
