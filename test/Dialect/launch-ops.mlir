// RUN: kl-opt %s | kl-opt | FileCheck %s
// RUN: kl-opt %s --mlir-print-op-generic | kl-opt | FileCheck %s
// RUN: kl-opt %s --emit-bytecode | kl-opt | FileCheck %s

gpu.module @kernels {
  gpu.func @empty() kernel { gpu.return }
  gpu.func @scale(%x: memref<?xf32>, %by: f32) kernel { gpu.return }
  llvm.func @lowered(%x: !llvm.ptr, %n: i64) attributes {gpu.kernel} { llvm.return }
}

// CHECK-LABEL: @configure(%arg0: index, %arg1: !kl.stream) -> !kl.config
func.func @configure(%n: index, %s: !kl.stream) -> !kl.config {
  // CHECK-NEXT: kl.configure grid(0) block(1){{$}}
  %0 = kl.configure grid(0) block(1)
  // CHECK-NEXT: kl.configure grid(%arg0, 2, %arg0) block(4, %arg0){{$}}
  %1 = kl.configure grid(%n, 2, %n) block(4, %n)
  // CHECK-NEXT: kl.configure grid(4) block(32) cluster(2, %arg0, 1) shared(%arg0) stream(%arg1) cooperative programmatic{{$}}
  %2 = kl.configure grid(4) block(32) cluster(2, %n, 1) shared(%n) stream(%s) cooperative programmatic
  // Options may come in any order.
  // CHECK-NEXT: kl.configure grid(1) block(1) shared(64) stream(%arg1) programmatic {tag}
  %3 = kl.configure grid(1) block(1) programmatic stream(%s) shared(64) {tag}
  return %3 : !kl.config
}

// CHECK-LABEL: @launch
func.func @launch(%c: !kl.config, %x: memref<?xf32>, %by: f32, %p: !llvm.ptr, %n: index) {
  // CHECK-NEXT: {{^ *}}kl.launch @kernels::@empty<<<%arg0>>>() : () -> ()
  kl.launch @kernels::@empty<<<%c>>>() : () -> ()
  // CHECK-NEXT: = kl.launch @kernels::@scale<<<%arg0>>>(%arg1, %arg2) {tag} : (memref<?xf32>, f32) -> i32
  %status = kl.launch @kernels::@scale<<<%c>>>(%x, %by) {tag} : (memref<?xf32>, f32) -> i32
  // CHECK-NEXT: kl.launch @kernels::@lowered<<<%arg0>>>(%arg3, %arg4) : (!llvm.ptr, index) -> ()
  kl.launch @kernels::@lowered<<<%c>>>(%p, %n) : (!llvm.ptr, index) -> ()
  return
}

// CHECK-LABEL: @synchronize
func.func @synchronize(%s: !kl.stream, %x: memref<?xf32>, %y: memref<*xi8>) {
  // CHECK-NEXT: kl.synchronize{{$}}
  kl.synchronize
  // CHECK-NEXT: = kl.synchronize -> i32
  %0 = kl.synchronize -> i32
  // CHECK-NEXT: kl.synchronize keep(%arg1 : memref<?xf32>){{$}}
  kl.synchronize keep(%x : memref<?xf32>)
  // CHECK-NEXT: = kl.synchronize stream(%arg0) keep(%arg1, %arg2 : memref<?xf32>, memref<*xi8>) -> i32
  %1 = kl.synchronize stream(%s) keep(%x, %y : memref<?xf32>, memref<*xi8>) -> i32
  return
}
