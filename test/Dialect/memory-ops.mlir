// RUN: kl-opt %s | kl-opt | FileCheck %s
// RUN: kl-opt %s --mlir-print-op-generic | kl-opt | FileCheck %s
// RUN: kl-opt %s --emit-bytecode | kl-opt | FileCheck %s

// CHECK-LABEL: @default_stream
func.func @default_stream(%host: memref<?xf32>, %v: f32) {
  // CHECK-NEXT: %[[X:.*]] = kl.alloc() : memref<4xf32>
  %x = kl.alloc() : memref<4xf32>
  // CHECK-NEXT: kl.memcpy %[[X]], %arg0 : memref<4xf32>, memref<?xf32>
  kl.memcpy %x, %host : memref<4xf32>, memref<?xf32>
  // CHECK-NEXT: kl.memset %[[X]], %arg1 : memref<4xf32>, f32
  kl.memset %x, %v : memref<4xf32>, f32
  // CHECK-NEXT: kl.free %[[X]] : memref<4xf32>
  kl.free %x : memref<4xf32>
  return
}

// CHECK-LABEL: @given_stream
func.func @given_stream(%s: !kl.stream, %n: index, %host: memref<?x?xi8>, %v: i8) {
  // CHECK-NEXT: %[[X:.*]] = kl.alloc(%arg1, %arg1) stream(%arg0) : memref<?x?xi8>
  %x = kl.alloc(%n, %n) stream(%s) : memref<?x?xi8>
  // CHECK-NEXT: kl.memcpy %arg2, %[[X]] stream(%arg0) : memref<?x?xi8>, memref<?x?xi8>
  kl.memcpy %host, %x stream(%s) : memref<?x?xi8>, memref<?x?xi8>
  // CHECK-NEXT: kl.memset %[[X]], %arg3 stream(%arg0) : memref<?x?xi8>, i8
  kl.memset %x, %v stream(%s) : memref<?x?xi8>, i8
  // CHECK-NEXT: kl.free %[[X]] stream(%arg0) : memref<?x?xi8>
  kl.free %x stream(%s) : memref<?x?xi8>
  return
}

// CHECK-LABEL: func.func @shared_with_host(
// CHECK-SAME: %[[HOST:.*]]: memref<*xf32>, %[[S:.*]]: !kl.stream, %[[DEVICE:.*]]: i32
func.func @shared_with_host(%host: memref<*xf32>, %s: !kl.stream, %device: i32) {
  // CHECK-NEXT: kl.set_device %[[DEVICE]]
  kl.set_device %device
  // CHECK-NEXT: %[[X:.*]] = kl.alloc() stream(%[[S]]) managed : memref<4xf32>
  %x = kl.alloc() stream(%s) managed : memref<4xf32>
  // CHECK-NEXT: kl.free %[[X]] stream(%[[S]]) managed : memref<4xf32>
  kl.free %x stream(%s) managed : memref<4xf32>
  // CHECK-NEXT: kl.host_register %[[HOST]] : memref<*xf32>
  kl.host_register %host : memref<*xf32>
  // CHECK-NEXT: kl.host_unregister %[[HOST]] : memref<*xf32>
  kl.host_unregister %host : memref<*xf32>
  return
}
