// No stream means the null one, or 2, which is the runtime's per-thread stream.

// REQUIRES: cuda
// RUN: clang -c -I%cuda/include %S/../Compiler/Inputs/mock_cudart.c -o %t.mock.o
// DEFINE: %{run} = -o %t.o && clang %t.o %t.mock.o -Wl,--defsym=cudaLaunchKernel_ptsz=cudaLaunchKernel -o %t && %t
// RUN: kl-compile %s --target=sm_90 --embed=ptx %{run} | FileCheck %s -DDEFAULT=0
// RUN: kl-compile %s --target=sm_90 --embed=ptx --default-stream=per-thread %{run} | FileCheck %s -DDEFAULT=2

// CHECK:      alloc 16 stream [[DEFAULT]]
// CHECK-NEXT: memset {{.*}} stream [[DEFAULT]]
// CHECK-NEXT: launch k {{.*}} stream [[DEFAULT]]
// CHECK-NEXT: [cluster 2,1,1] extended k {{.*}} stream [[DEFAULT]]
// CHECK-NEXT: launch k {{.*}} stream 5000
// CHECK-NEXT: free {{.*}} stream [[DEFAULT]]

gpu.module @kernels {
  gpu.func @k() kernel { gpu.return }
}

func.func @main() {
  %zero = arith.constant 0 : i32
  %default = kl.default_stream
  %own = kl.stream_create
  %x = kl.alloc() : memref<4xi32>
  kl.memset %x, %zero : memref<4xi32>, i32
  %plain = kl.configure grid(1) block(1)
  %cluster = kl.configure grid(2) block(1) cluster(2)
  %given = kl.configure grid(1) block(1) stream(%own)
  kl.launch @kernels::@k<<<%plain>>>() : () -> ()
  kl.launch @kernels::@k<<<%cluster>>>() : () -> ()
  kl.launch @kernels::@k<<<%given>>>() : () -> ()
  kl.free %x stream(%default) : memref<4xi32>
  return
}
