// RUN: kl-opt %s --buffer-deallocation-pipeline | FileCheck %s --implicit-check-not=dealloc

gpu.module @kernels {
  gpu.func @write(%x: memref<4xf32>) kernel { gpu.return }
}

// CHECK-LABEL: @host_buffer_outlives_the_wait
// CHECK: %[[X:.*]] = memref.alloc
// CHECK: kl.synchronize keep(%[[X]] :
// CHECK-NEXT: memref.dealloc %[[X]]
func.func @host_buffer_outlives_the_wait(%c: !kl.config) {
  %x = memref.alloc() : memref<4xf32>
  kl.launch @kernels::@write<<<%c>>>(%x) : (memref<4xf32>) -> ()
  kl.synchronize keep(%x : memref<4xf32>)
  return
}

// CHECK-LABEL: @device_buffer_is_left_alone
// CHECK-NEXT: %[[X:.*]] = kl.alloc
// CHECK-NEXT: kl.launch
// CHECK-NEXT: kl.free %[[X]]
func.func @device_buffer_is_left_alone(%c: !kl.config) {
  %x = kl.alloc() : memref<4xf32>
  kl.launch @kernels::@write<<<%c>>>(%x) : (memref<4xf32>) -> ()
  kl.free %x : memref<4xf32>
  return
}
