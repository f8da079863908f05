// RUN: kl-opt %s | kl-opt | FileCheck %s
// RUN: kl-opt %s --mlir-print-op-generic | kl-opt | FileCheck %s
// RUN: kl-opt %s --emit-bytecode | kl-opt | FileCheck %s

gpu.module @kernels {
  // CHECK: memref.global @weights : memref<4xf32, 4> = {{.*}} {kl.export = "table"}
  memref.global @weights : memref<4xf32, 4> = dense<0.0> {kl.export = "table"}
  llvm.mlir.global internal @count(0 : i64) {addr_space = 1 : i32} : i64

  // CHECK: gpu.func @scale({{.*}}) kernel attributes {kl.export}
  gpu.func @scale(%x: memref<?xf32>, %by: f32) kernel attributes {kl.export} {
    // CHECK-NEXT: kl.dependency_wait
    // CHECK-NEXT: kl.grid_barrier
    // CHECK-NEXT: kl.dependency_trigger
    kl.dependency_wait
    kl.grid_barrier
    kl.dependency_trigger
    gpu.return
  }
  func.func private @theirs(!llvm.ptr {llvm.byval = !llvm.array<2 x i32>}) attributes {gpu.kernel}
}

// CHECK-LABEL: func.func @kernel_values(
// CHECK-SAME: %[[CONFIG:.*]]: !kl.config, %[[EMPTY:.*]]: !kl.kernel<()>, %{{.*}}: memref<2x!kl.kernel<(i32)>>,
// CHECK-SAME: %[[X:.*]]: memref<?xf32>, %[[BY:.*]]: f32, %[[N:.*]]: index
func.func @kernel_values(%config: !kl.config, %empty: !kl.kernel<()>, %table: memref<2x!kl.kernel<(i32)>>,
                         %x: memref<?xf32>, %by: f32, %n: index) {
  // CHECK-NEXT: %[[K:.*]] = kl.kernel_ref @kernels::@scale : !kl.kernel<(memref<?xf32>, f32)>
  %k = kl.kernel_ref @kernels::@scale : !kl.kernel<(memref<?xf32>, f32)>
  // CHECK-NEXT: kl.kernel_ref @kernels::@theirs : !kl.kernel<(!llvm.array<2 x i32>)>
  %theirs = kl.kernel_ref @kernels::@theirs : !kl.kernel<(!llvm.array<2 x i32>)>
  // CHECK-NEXT: = kl.launch %[[K]]<<<%[[CONFIG]]>>>(%[[X]], %[[BY]]) : (memref<?xf32>, f32) -> i32
  %status = kl.launch %k<<<%config>>>(%x, %by) : (memref<?xf32>, f32) -> i32
  // CHECK-NEXT: kl.launch %[[EMPTY]]<<<%[[CONFIG]]>>>() : () -> ()
  kl.launch %empty<<<%config>>>() : () -> ()
  // CHECK-NEXT: kl.occupancy %[[EMPTY]] threads(%[[N]]) : !kl.kernel<()>
  %most = kl.occupancy %empty threads(%n) : !kl.kernel<()>
  // CHECK-NEXT: kl.occupancy %[[K]] threads(%[[N]]) shared(%[[N]]) : !kl.kernel<(memref<?xf32>, f32)>
  %fewer = kl.occupancy %k threads(%n) shared(%n) : !kl.kernel<(memref<?xf32>, f32)>
  return
}

// CHECK-LABEL: func.func @variables(
func.func @variables() {
  // CHECK-NEXT: kl.variable @kernels::@weights : memref<4xf32>
  %weights = kl.variable @kernels::@weights : memref<4xf32>
  // CHECK-NEXT: kl.variable @kernels::@count : memref<8xi8>
  %bytes = kl.variable @kernels::@count : memref<8xi8>
  return
}
