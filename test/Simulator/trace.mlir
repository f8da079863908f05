// RUN: kl-run %s --device=sim --trace 2>&1 | FileCheck %s -DAPI=cuda
// RUN: kl-run %s --device=sim --trace --target=gfx942 --no-check 2>&1 | FileCheck %s -DAPI=hip
// RUN: kl-run %s --device=sim --trace --launch-abi=push-pop 2>&1 | FileCheck %s -DAPI=cuda
// RUN: kl-run %s --device=sim --trace --launch-abi=legacy 2>&1 | FileCheck %s -DAPI=cuda
// RUN: kl-compile %s --target=sm_90 --device=sim -o %t.o && cc %t.o %simulator -o %t
// RUN: env KL_SIM_TRACE=1 %t 2>&1 | FileCheck %s -DAPI=cuda
// RUN: %t 2>&1 | count 0

gpu.module @kernels {
  gpu.func @takes(%x: memref<?xf32>, %byte: i8, %float: f32, %double: f64) kernel
      attributes {kl.export} {
    gpu.return
  }
}

func.func @main() -> i32 {
  %c10 = arith.constant 10 : index
  %byte = arith.constant -3 : i8
  %float = arith.constant 1.5 : f32
  %double = arith.constant -0.25 : f64
  // CHECK: [[API]]StreamCreate() -> stream #1
  %s = kl.stream_create
  // CHECK-NEXT: [[API]]MallocAsync(40, stream #1) -> buffer #1
  %x = kl.alloc(%c10) stream(%s) : memref<?xf32>
  // CHECK: [[API]]Launch{{.*}}('takes', grid (2, 3, 1), block (4, 5, 6), shared 16, stream #1,
  // CHECK-SAME: arguments (buffer #1, 10, -3, 1.5, -0.25)){{$}}
  %config = kl.configure grid(2, 3) block(4, 5, 6) shared(16) stream(%s)
  kl.launch @kernels::@takes<<<%config>>>(%x, %byte, %float, %double)
      : (memref<?xf32>, i8, f32, f64) -> ()
  // CHECK: [[API]]Launch{{.*}}('takes', {{.*}} block (2000, 1, 1), {{.*}} the default stream,
  // CHECK-SAME: -> error 9: invalid launch configuration
  %many = call @many() : () -> index
  %too_large = kl.configure grid(1) block(%many)
  %status = kl.launch @kernels::@takes<<<%too_large>>>(%x, %byte, %float, %double)
      : (memref<?xf32>, i8, f32, f64) -> i32
  // CHECK: [[API]]FreeAsync(buffer #1, stream #1)
  kl.free %x stream(%s) : memref<?xf32>
  // CHECK-NEXT: [[API]]DeviceSynchronize()
  kl.synchronize
  %success = arith.constant 0 : i32
  return %success : i32
}

func.func @many() -> index attributes {no_inline} {
  %many = arith.constant 2000 : index
  return %many : index
}
