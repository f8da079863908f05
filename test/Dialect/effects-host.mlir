// RUN: kl-opt %s --cse | FileCheck %s
// RUN: kl-opt %s --canonicalize | FileCheck %s
// RUN: kl-opt %s --loop-invariant-code-motion | FileCheck %s
// RUN: kl-opt %s --control-flow-sink | FileCheck %s
// RUN: kl-opt %s --remove-dead-values | FileCheck %s

gpu.module @kernels {
  gpu.func @empty() kernel { gpu.return }
  // CHECK: gpu.func @write(%{{.*}}: memref<f32>)
  gpu.func @write(%x: memref<f32>) kernel { gpu.return }
}

// CHECK-LABEL: @launches
// CHECK-COUNT-2: kl.launch
// CHECK-NEXT: scf.if
// CHECK: scf.for
// CHECK-NEXT: kl.launch
func.func @launches(%c: !kl.config, %p: i1, %first: index, %n: index, %step: index) {
  %unused = kl.launch @kernels::@empty<<<%c>>>() : () -> i32
  %status = kl.launch @kernels::@empty<<<%c>>>() : () -> i32
  scf.if %p {
    vector.print %status : i32
  }
  scf.for %i = %first to %n step %step {
    kl.launch @kernels::@empty<<<%c>>>() : () -> ()
  }
  return
}

// CHECK-LABEL: @load_across_work
// CHECK-NEXT: memref.load
// CHECK-NEXT: kl.launch
// CHECK-NEXT: memref.load
// CHECK-NEXT: kl.synchronize
// CHECK-NEXT: memref.load
func.func @load_across_work(%c: !kl.config, %x: memref<f32>) -> (f32, f32, f32) {
  %0 = memref.load %x[] : memref<f32>
  kl.launch @kernels::@write<<<%c>>>(%x) : (memref<f32>) -> ()
  %1 = memref.load %x[] : memref<f32>
  kl.synchronize
  %2 = memref.load %x[] : memref<f32>
  return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @distinct_handles
// CHECK-COUNT-2: kl.stream_create
// CHECK-COUNT-2: kl.alloc
func.func @distinct_handles() -> (!kl.stream, !kl.stream, memref<f32>, memref<f32>) {
  %s = kl.stream_create
  %t = kl.stream_create
  %x = kl.alloc() : memref<f32>
  %y = kl.alloc() : memref<f32>
  return %s, %t, %x, %y : !kl.stream, !kl.stream, memref<f32>, memref<f32>
}
