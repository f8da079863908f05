// REQUIRES: cuda

// RUN: kl-compile %s --no-optimize --target=sm_90 --embed=ptx -o %t.o
// RUN: clang -I%cuda/include %S/Inputs/mock_cudart.c %t.o -o %t
// RUN: %fails %t | FileCheck %s

// CHECK: register image ba55ed50
// CHECK-DAG: register kernel scalars__11248
// CHECK-DAG: register kernel view__8888
// CHECK: register end
gpu.module @kernels {
  gpu.func @scalars__11248(%a: i1, %b: i8, %c: f16, %d: f32, %e: index) kernel { gpu.return }
  gpu.func @view__8888(%x: memref<?x2xf32, strided<[?, 1], offset: ?>>) kernel { gpu.return }
  llvm.func @upstream__88888(%base: !llvm.ptr, %aligned: !llvm.ptr, %offset: i64, %size: i64, %stride: i64)
      attributes {gpu.kernel} { llvm.return }
  llvm.func @by_value__8(%x: !llvm.ptr {llvm.byval = !llvm.struct<(i32, i32)>}) attributes {gpu.kernel} { llvm.return }
  gpu.func @plain() kernel { gpu.return }
  gpu.func @large() kernel attributes {kl.cluster_dims = #kl.cluster_dims<4, 4>, kl.non_portable_cluster} { gpu.return }
  gpu.func @refused() kernel { gpu.return }
}

func.func @arguments(%s: !kl.stream) {
  %c = kl.configure grid(2, 3, 4) block(5, 6, 7) shared(8) stream(%s)
  %true = arith.constant true
  %byte = arith.constant -2 : i8
  %half = arith.constant 1.0 : f16
  %float = arith.constant 1.0 : f32
  %wide = arith.constant 0x123456789 : index
  // CHECK: launch scalars__11248 grid 2,3,4 block 5,6,7 shared 8 stream 5000 1 fe 3c00 3f800000 123456789{{$}}
  kl.launch @kernels::@scalars__11248<<<%c>>>(%true, %byte, %half, %float, %wide) : (i1, i8, f16, f32, index) -> ()

  %one = arith.constant 1 : i32
  %bits = arith.constant 0x700000009 : i64
  %pair = llvm.alloca %one x i64 : (i32) -> !llvm.ptr
  llvm.store %bits, %pair : i64, !llvm.ptr
  // CHECK-NEXT: launch by_value__8 {{.*}} 700000009{{$}}
  kl.launch @kernels::@by_value__8<<<%c>>>(%pair) : (!llvm.ptr) -> ()
  return
}

func.func @buffers(%s: !kl.stream, %n: index) {
  %c = kl.configure grid(1) block(1)
  %zero = arith.constant 0.0 : f32
  // CHECK-NEXT: alloc 192 stream 5000
  %x = kl.alloc() stream(%s) : memref<48xf32>
  %open = memref.cast %x : memref<48xf32> to memref<?xf32>
  // CHECK-NEXT: launch upstream__88888 {{.*}} stream 0 d000 d000 0 30 1{{$}}
  kl.launch @kernels::@upstream__88888<<<%c>>>(%open) : (memref<?xf32>) -> ()

  %five = arith.constant 5 : index
  %six = arith.constant 6 : index
  %view = memref.reinterpret_cast %x to offset: [%five], sizes: [%n, 2], strides: [%six, 1]
      : memref<48xf32> to memref<?x2xf32, strided<[?, 1], offset: ?>>
  // CHECK-NEXT: launch view__8888 {{.*}} d000 4 5 6{{$}}
  kl.launch @kernels::@view__8888<<<%c>>>(%view) : (memref<?x2xf32, strided<[?, 1], offset: ?>>) -> ()

  %low = memref.subview %x[4] [3] [1] : memref<48xf32> to memref<3xf32, strided<[1], offset: 4>>
  %high = memref.subview %x[8] [3] [1] : memref<48xf32> to memref<3xf32, strided<[1], offset: 8>>
  // CHECK-NEXT: memset d010 0 12 stream 0
  kl.memset %low, %zero : memref<3xf32, strided<[1], offset: 4>>, f32
  // CHECK-NEXT: memcpy d020 d010 12 stream 5000
  kl.memcpy %high, %low stream(%s) : memref<3xf32, strided<[1], offset: 8>>, memref<3xf32, strided<[1], offset: 4>>
  // CHECK-NEXT: free d000 stream 5000
  kl.free %x stream(%s) : memref<48xf32>
  return
}

func.func @launch_plain(%c: !kl.config) {
  kl.launch @kernels::@plain<<<%c>>>() : () -> ()
  return
}

func.func @configurations(%s: !kl.stream, %n: index) {
  // CHECK-NEXT: {{^}}[cluster 1,2,4] [cooperative 1] [programmatic 1] extended plain grid 3,6,8 block 5,7,9 shared 16 stream 5000
  %all = kl.configure grid(3, 6, 8) block(5, 7, 9) cluster(1, 2, %n) shared(16) stream(%s) cooperative programmatic
  call @launch_plain(%all) : (!kl.config) -> ()
  // CHECK-NEXT: {{^}}[programmatic 1] extended plain
  %programmatic = kl.configure grid(1) block(1) programmatic
  call @launch_plain(%programmatic) : (!kl.config) -> ()
  // CHECK-NEXT: {{^}}cooperative plain grid 4,1,1 block 1,1,1 shared 0 stream 0
  %cooperative = kl.configure grid(%n) block(1) cooperative
  call @launch_plain(%cooperative) : (!kl.config) -> ()
  %empty = kl.configure grid(%n, 0) block(1)
  call @launch_plain(%empty) : (!kl.config) -> ()

  // The opt-in is made once, for all that the static bytes leave.
  // CHECK-NEXT: allow plain shared 199000
  // CHECK-NEXT: launch plain {{.*}} shared 60000
  // CHECK-NEXT: launch plain {{.*}} shared 60000
  %tiled = kl.configure grid(1) block(1) shared(60000)
  call @launch_plain(%tiled) : (!kl.config) -> ()
  call @launch_plain(%tiled) : (!kl.config) -> ()

  // CHECK: allow large large clusters 1
  // CHECK-NEXT: {{^}}[cluster 4,4,1] extended large grid 4,4,1
  %square = kl.configure grid(4, 4) block(1)
  kl.launch @kernels::@large<<<%square>>>() : () -> ()
  return
}

func.func @main() {
  %n = arith.constant 4 : index
  %s = kl.stream_create
  call @arguments(%s) : (!kl.stream) -> ()
  call @buffers(%s, %n) : (!kl.stream, index) -> ()
  call @configurations(%s, %n) : (!kl.stream, index) -> ()

  // CHECK-NEXT: launch refused
  // CHECK-NEXT: 701
  %c = kl.configure grid(1) block(1)
  %status = kl.launch @kernels::@refused<<<%c>>>() : () -> i32
  vector.print %status : i32
  // CHECK-NEXT: launch refused
  // CHECK-NEXT: runtime-calls.mlir:[[@LINE+1]]:3: error: kl.launch of 'refused' failed: the mock says no (error 701)
  kl.launch @kernels::@refused<<<%c>>>() : () -> ()
  // CHECK-NEXT: unregister
  kl.synchronize
  return
}
