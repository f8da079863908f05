// RUN: kl-opt %s --convert-kl-to-gpu -o %t
// RUN: FileCheck %s --input-file=%t --implicit-check-not=kl.

// RUN: mlir-opt %t --gpu-lower-to-nvvm-pipeline="cubin-chip=sm_90 cubin-features=+ptx80 cubin-format=isa" \
// RUN:   | mlir-translate --mlir-to-llvmir | FileCheck %s --check-prefix=UPSTREAM
// UPSTREAM: .maxntid 64
// UPSTREAM: .reqnctapercluster 2
// UPSTREAM: shfl.sync
// UPSTREAM: call void @mgpuLaunch

// CHECK: module attributes {gpu.container_module}
gpu.module @kernels {
  // CHECK: gpu.func @swap
  // CHECK-SAME: known_cluster_size = array<i32: 2, 1, 1>
  // CHECK-SAME: nvvm.maxntid = array<i32: 64, 1, 1>
  // CHECK-SAME: rocdl.max_flat_work_group_size = 64
  // CHECK: gpu.shuffle idx
  gpu.func @swap(%x: memref<?xf32>, %lane: i32) kernel attributes {
      kl.cluster_dims = #kl.cluster_dims<2>, kl.launch_bounds = #kl.launch_bounds<max_threads = 64>} {
    %width = arith.constant 8 : i32
    %id = gpu.thread_id x
    %v = memref.load %x[%id] : memref<?xf32>
    %other, %in_range = kl.shuffle up %v, %lane width(%width) : f32
    memref.store %other, %x[%id] : memref<?xf32>
    gpu.return
  }
}

// CHECK-LABEL: func.func @run
func.func @run(%n: index, %host: memref<?xf32>, %v: f32, %lane: i32) {
  // CHECK: gpu.alloc async
  // CHECK-NEXT: gpu.wait [
  %x = kl.alloc(%n) : memref<?xf32>
  // CHECK: gpu.memset async
  kl.memset %x, %v : memref<?xf32>, f32
  // Upstream's runtime refuses an empty grid.
  // CHECK: scf.if
  // CHECK: gpu.launch_func @kernels::@swap clusters in (%c2{{.*}} blocks in (%arg0, {{.*}} threads in (%c64{{.*}} dynamic_shared_memory_size
  %c = kl.configure grid(%n) block(64) shared(128)
  kl.launch @kernels::@swap<<<%c>>>(%x, %lane) : (memref<?xf32>, i32) -> ()
  // CHECK: gpu.memcpy async
  kl.memcpy %host, %x : memref<?xf32>, memref<?xf32>
  // CHECK: gpu.dealloc async
  kl.free %x : memref<?xf32>
  kl.synchronize
  return
}
