// RUN: kl-compile %s --target=sm_90 --emit=ptx | FileCheck %s --implicit-check-not=shfl

gpu.module @kernels {
  // The third operand is (32 - width) << 8, plus 31 except when shuffling up.
  // CHECK-LABEL: .entry immediates(
  gpu.func @immediates(%v: i32, %out: memref<i32>) kernel {
    %c3 = arith.constant 3 : i32
    %c8 = arith.constant 8 : i32
    %c33 = arith.constant 33 : i32
    %mask = arith.constant 255 : i32
    // CHECK: shfl.sync.idx.b32 %r{{[0-9]+}}, %r{{[0-9]+}}, 3, 31, -1;
    %0:2 = kl.shuffle idx %v, %c3 : i32
    // CHECK: shfl.sync.up.b32 {{.*}}, 3, 6144, 255;
    %1:2 = kl.shuffle up %0#0, %c3 mask(%mask : i32) width(%c8) : i32
    // CHECK: shfl.sync.down.b32 {{.*}}, 3, 6175, -1;
    %2:2 = kl.shuffle down %1#0, %c3 width(%c8) : i32
    // CHECK: shfl.sync.bfly.b32 {{.*}}, 1, 31, -1;
    %3:2 = kl.shuffle xor %2#0, %c33 : i32
    memref.store %3#0, %out[] : memref<i32>
    gpu.return
  }

  // CHECK-LABEL: .entry registers(
  // CHECK: shfl.sync.down.b32 %r{{[0-9]+}}|%p{{[0-9]+(, %r[0-9]+){4} *}};
  gpu.func @registers(%v: i32, %lane: i32, %mask: i32, %width: i32, %out: memref<i1>) kernel {
    %other, %in_range = kl.shuffle down %v, %lane mask(%mask : i32) width(%width) : i32
    memref.store %in_range, %out[] : memref<i1>
    gpu.return
  }

  // CHECK-LABEL: .entry votes(
  // CHECK: vote.sync.ballot.b32 {{.*}}, 15;
  // CHECK: bar.warp.sync 15;
  gpu.func @votes(%p: i1, %out: memref<i32>) kernel {
    %mask = arith.constant 15 : i32
    %bits = kl.vote ballot %p mask(%mask : i32) : i32
    memref.store %bits, %out[] : memref<i32>
    kl.sync_warp mask(%mask : i32)
    gpu.return
  }
}
