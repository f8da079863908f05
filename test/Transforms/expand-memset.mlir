// RUN: kl-opt %s --kl-expand-memset | FileCheck %s

// CHECK-LABEL: @one_repeated_byte
// CHECK-COUNT-3: kl.memset
func.func @one_repeated_byte(%floats: memref<?xf32>, %words: memref<4x4xi32>, %bytes: memref<?xi8>, %byte: i8) {
  %zero = arith.constant 0.0 : f32
  %pattern = arith.constant 0x2A2A2A2A : i32
  kl.memset %floats, %zero : memref<?xf32>, f32
  kl.memset %words, %pattern : memref<4x4xi32>, i32
  kl.memset %bytes, %byte : memref<?xi8>, i8
  return
}

// CHECK-LABEL: @other_values
func.func @other_values(%x: memref<?xf32>, %square: memref<?x?xf32>, %v: f32, %s: !kl.stream) {
  %negative_zero = arith.constant -0.0 : f32
  // CHECK: %[[C:.*]] = kl.configure {{.*}} stream(%arg3)
  // CHECK: kl.launch @kl_fills::@[[FLOATS:.*]]<<<%[[C]]>>>(%arg0,
  kl.memset %x, %negative_zero stream(%s) : memref<?xf32>, f32
  // Contiguous buffers of any rank share a kernel.
  // CHECK: kl.launch @kl_fills::@[[FLOATS]]<<<
  kl.memset %square, %v : memref<?x?xf32>, f32
  return
}

// CHECK-LABEL: @gaps
// CHECK: kl.launch @kl_fills::@[[GAPS:.*]]<<<
func.func @gaps(%x: memref<4x4xi8, strided<[8, 1]>>, %v: i8) {
  kl.memset %x, %v : memref<4x4xi8, strided<[8, 1]>>, i8
  return
}

// CHECK: gpu.module @kl_fills
// CHECK-NEXT: gpu.func @[[FLOATS]](%{{.*}}: memref<?xf32>, %{{.*}}: f32) kernel
// CHECK: gpu.func @[[GAPS]](%{{.*}}: memref<4x4xi8, strided<[8, 1]>>, %{{.*}}: i8) kernel
// CHECK-NOT: gpu.func
