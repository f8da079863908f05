// RUN: kl-opt %s --split-input-file --kl-specialize-kernels | FileCheck %s

// Only what every launch agrees on becomes known.
gpu.module @sizes {
  // CHECK: @same() kernel attributes {kl.inferred_block, known_block_size = array<i32: 8, 4, 1>, known_grid_size = array<i32: 2, 1, 1>}
  gpu.func @same() kernel { gpu.return }
  // CHECK: @varied() kernel attributes {kl.launch_bounds = #kl.launch_bounds<max_threads = 96>}
  gpu.func @varied() kernel { gpu.return }
  // CHECK: @bounded() kernel attributes {kl.launch_bounds = #kl.launch_bounds<max_threads = 512>}
  gpu.func @bounded() kernel attributes {kl.launch_bounds = #kl.launch_bounds<max_threads = 512>} { gpu.return }
  // CHECK: @dynamic() kernel attributes {known_grid_size = array<i32: 2, 1, 1>}
  gpu.func @dynamic() kernel { gpu.return }
  // CHECK: @opaque() kernel {
  gpu.func @opaque() kernel { gpu.return }
  // CHECK: @vendor() kernel attributes {known_grid_size = array<i32: 2, 1, 1>, nvvm.maxntid =
  gpu.func @vendor() kernel attributes {nvvm.maxntid = array<i32: 64>} { gpu.return }
  // CHECK: @empty_grid() kernel attributes {kl.inferred_block, known_block_size = array<i32: 8, 4, 1>}
  gpu.func @empty_grid() kernel { gpu.return }
}
func.func @launch(%n: index, %given: !kl.config) {
  %small = kl.configure grid(2) block(8, 4)
  %large = kl.configure grid(3) block(4, 4, 6)
  %dynamic = kl.configure grid(2) block(%n)
  %empty = kl.configure grid(0) block(8, 4)
  kl.launch @sizes::@same<<<%small>>>() : () -> ()
  kl.launch @sizes::@same<<<%small>>>() : () -> ()
  kl.launch @sizes::@varied<<<%large>>>() : () -> ()
  kl.launch @sizes::@varied<<<%small>>>() : () -> ()
  kl.launch @sizes::@bounded<<<%small>>>() : () -> ()
  kl.launch @sizes::@bounded<<<%large>>>() : () -> ()
  kl.launch @sizes::@dynamic<<<%small>>>() : () -> ()
  kl.launch @sizes::@dynamic<<<%dynamic>>>() : () -> ()
  kl.launch @sizes::@opaque<<<%small>>>() : () -> ()
  kl.launch @sizes::@opaque<<<%given>>>() : () -> ()
  kl.launch @sizes::@vendor<<<%small>>>() : () -> ()
  kl.launch @sizes::@empty_grid<<<%empty>>>() : () -> ()
  return
}

// -----

// Zeros of two signs are two values. What remains keeps its attributes.
// CHECK-LABEL: gpu.module @arguments
// CHECK-NEXT: @k(%[[ZERO:.*]]: f32 {llvm.noundef}) workgroup(%[[TILE:[^ ]*]] : memref<f32, 3>, %{{.*}} : memref<f32, 3>)
// CHECK-NEXT: %[[SEVEN:.*]] = arith.constant 7 : i32
// CHECK-NEXT: gpu.printf "%d", %[[SEVEN]]
// CHECK-NEXT: memref.store %[[ZERO]], %[[TILE]][]
// CHECK-COUNT-2: kl.launch {{.*}} : (f32) -> ()
gpu.module @arguments {
  gpu.func @k(%unused: memref<?xf32>, %seven: i32, %zero: f32 {llvm.noundef})
      workgroup(%tile: memref<f32, 3>, %spare: memref<f32, 3>) kernel {
    gpu.printf "%d", %seven : i32
    memref.store %zero, %tile[] : memref<f32, 3>
    gpu.return
  }
}
func.func @launch(%c: !kl.config, %x: memref<?xf32>) {
  %seven = arith.constant 7 : i32
  %also_seven = arith.constant 7 : i32
  %plus = arith.constant 0.0 : f32
  %minus = arith.constant -0.0 : f32
  kl.launch @arguments::@k<<<%c>>>(%x, %seven, %plus) : (memref<?xf32>, i32, f32) -> ()
  kl.launch @arguments::@k<<<%c>>>(%x, %also_seven, %minus) : (memref<?xf32>, i32, f32) -> ()
  return
}

// -----

// Sizes come from allocations and through casts, one dim at a time.
// CHECK-LABEL: gpu.module @shapes
// CHECK-NEXT: @k(%[[X:.*]]: memref<8x?x?xf32>
// CHECK-NEXT: memref.cast %[[X]] : memref<8x?x?xf32> to memref<?x?x?xf32>
// CHECK-COUNT-2: kl.launch {{.*}} : (memref<8x?x?xf32>) -> ()
gpu.module @shapes {
  gpu.func @k(%x: memref<?x?x?xf32>) kernel {
    %i = gpu.thread_id x
    %v = memref.load %x[%i, %i, %i] : memref<?x?x?xf32>
    gpu.return
  }
}
func.func @launch(%c: !kl.config, %n: index, %fixed: memref<8x3x5xf32>) {
  %eight = arith.constant 8 : index
  %x = kl.alloc(%eight, %eight, %n) : memref<?x?x?xf32>
  %y = memref.cast %fixed : memref<8x3x5xf32> to memref<?x?x?xf32>
  kl.launch @shapes::@k<<<%c>>>(%x) : (memref<?x?x?xf32>) -> ()
  kl.launch @shapes::@k<<<%c>>>(%y) : (memref<?x?x?xf32>) -> ()
  return
}

// -----

// Other code may launch these.
// CHECK-LABEL: gpu.module @reachable
gpu.module @reachable {
  // CHECK-NEXT: @exported(%arg0: i32) kernel attributes {kl.export} {
  gpu.func @exported(%x: i32) kernel attributes {kl.export} { gpu.return }
  // CHECK: @valued(%arg0: i32) kernel {
  gpu.func @valued(%x: i32) kernel { gpu.return }
  // CHECK: @never_launched(%arg0: i32) kernel {
  gpu.func @never_launched(%x: i32) kernel { gpu.return }
}
func.func @launch() -> !kl.kernel<(i32)> {
  %x = arith.constant 7 : i32
  %c = kl.configure grid(1) block(1)
  kl.launch @reachable::@exported<<<%c>>>(%x) : (i32) -> ()
  kl.launch @reachable::@valued<<<%c>>>(%x) : (i32) -> ()
  %value = kl.kernel_ref @reachable::@valued : !kl.kernel<(i32)>
  return %value : !kl.kernel<(i32)>
}
