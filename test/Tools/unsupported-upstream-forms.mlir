// RUN: %each_fails %s kl-compile --target=gfx942 | FileCheck %s

func.func @lowered_task() {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'async.runtime.create' op needs MLIR's async runtime
  %token = async.runtime.create : !async.token
  return
}

// -----

func.func @rank(%task: !async.token, %tasks: !async.group) -> index {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'async.add_to_group' op is supported only if its rank goes unused
  %rank = async.add_to_group %task, %tasks : !async.token
  return %rank : index
}

// -----

gpu.module @kernels {
  gpu.func @round_up(%x: f32, %out: memref<f8E5M2>) kernel {
    // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'arith.truncf' op {{.*}}to_nearest_even
    %narrow = arith.truncf %x upward : f32 to f8E5M2
    memref.store %narrow, %out[] : memref<f8E5M2>
    gpu.return
  }
}

// -----

!tile = !gpu.mma_matrix<16x16xf32, "COp">
gpu.module @kernels {
  gpu.func @fragment(%x: memref<16x16xf32>, %at: index) kernel {
    // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'gpu.subgroup_mma_load_matrix' op {{.*}}gfx942
    %tile = gpu.subgroup_mma_load_matrix %x[%at, %at] {leadDimension = 16 : index} : memref<16x16xf32> -> !tile
    gpu.subgroup_mma_store_matrix %tile, %x[%at, %at] {leadDimension = 16 : index} : !tile, memref<16x16xf32>
    gpu.return
  }
}
