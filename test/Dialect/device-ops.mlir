// RUN: kl-opt %s | kl-opt | FileCheck %s
// RUN: kl-opt %s --mlir-print-op-generic | kl-opt | FileCheck %s
// RUN: kl-opt %s --emit-bytecode | kl-opt | FileCheck %s

gpu.module @kernels {
  // CHECK-LABEL: @shuffle
  func.func @shuffle(%i: i32, %wide: i64, %v: vector<2x3xf16>, %p: !llvm.ptr, %z: complex<f64>, %n: index) {
    // CHECK-NEXT: kl.shuffle idx %arg2, %arg0 : vector<2x3xf16>
    %0:2 = kl.shuffle idx %v, %i : vector<2x3xf16>
    // CHECK-NEXT: kl.shuffle up %arg3, %arg0 mask(%arg0 : i32) : !llvm.ptr
    %1:2 = kl.shuffle up %p, %i mask(%i : i32) : !llvm.ptr
    // CHECK-NEXT: kl.shuffle down %arg4, %arg0 width(%arg0) : complex<f64>
    %2:2 = kl.shuffle down %z, %i width(%i) : complex<f64>
    // CHECK-NEXT: kl.shuffle xor %arg5, %arg0 mask(%arg1 : i64) width(%arg0) : index
    %3:2 = kl.shuffle xor %n, %i width(%i) mask(%wide : i64) : index
    return
  }

  // CHECK-LABEL: @vote_and_sync
  func.func @vote_and_sync(%p: i1, %i: i32) {
    // CHECK-NEXT: kl.vote ballot %arg0 : i32
    %0 = kl.vote ballot %p : i32
    // CHECK-NEXT: kl.vote ballot %arg0 width(%arg1) : i64
    %1 = kl.vote ballot %p width(%i) : i64
    // CHECK-NEXT: kl.vote any %arg0 mask(%arg1 : i32) : i1
    %2 = kl.vote any %p mask(%i : i32) : i1
    // CHECK-NEXT: kl.vote all %arg0 mask(%arg1 : i32) width(%arg1) : i1
    %3 = kl.vote all %p mask(%i : i32) width(%i) : i1
    // CHECK-NEXT: kl.sync_warp{{ *$}}
    kl.sync_warp
    // CHECK-NEXT: kl.sync_warp mask(%arg1 : i32) width(%arg1)
    kl.sync_warp mask(%i : i32) width(%i)
    return
  }

  // CHECK-LABEL: @reduce
  func.func @reduce(%i: i32, %v: vector<4xf32>) {
    // CHECK-NEXT: kl.warp_reduce add %arg1 : vector<4xf32>
    %0 = kl.warp_reduce add %v : vector<4xf32>
    // CHECK-NEXT: kl.warp_reduce maxsi %arg0 mask(%arg0 : i32) width(%arg0) : i32
    %1 = kl.warp_reduce maxsi %i mask(%i : i32) width(%i) : i32
    return
  }

  // CHECK-LABEL: @cluster
  func.func @cluster(%mine: memref<8xf32, #gpu.address_space<workgroup>>, %rank: index) {
    // CHECK-NEXT: kl.cluster_barrier
    kl.cluster_barrier
    // CHECK-NEXT: kl.cluster_shared %arg0[%arg1] : memref<8xf32, #gpu.address_space<workgroup>> to memref<8xf32>
    %0 = kl.cluster_shared %mine[%rank] : memref<8xf32, #gpu.address_space<workgroup>> to memref<8xf32>
    return
  }
}
