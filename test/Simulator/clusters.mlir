// Blocks of a cluster that use each other's shared memory.
// RUN: %cases %s %t sm_90 | FileCheck %s --match-full-lines

#shared = #gpu.address_space<workgroup>
!words = memref<32xi32, #shared>

gpu.module @kernels {
  gpu.func @exchange(%before: i1, %after: i1) workgroup(%x: !words) kernel {
    %i7 = arith.constant 7 : i32
    %i8 = arith.constant 8 : i32
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    %other = affine.apply affine_map<(b) -> ((b + 1) mod 2)>(%block)
    %theirs = kl.cluster_shared %x[%other] : !words to memref<32xi32>
    memref.store %i7, %x[%thread] : !words
    kl.cluster_barrier
    memref.store %i8, %x[%thread] : !words // <write>
    gpu.barrier
    scf.if %before {
      kl.cluster_barrier
    }
    %value = memref.load %theirs[%thread] : memref<32xi32> // <read>
    %is_written = arith.cmpi uge, %value, %i7 : i32
    cf.assert %is_written, "wrong value"
    scf.if %after {
      kl.cluster_barrier
    }
    gpu.return
  }

  gpu.func @overrun(%offset: index) workgroup(%x: !words, %next: !words) kernel {
    %i7 = arith.constant 7 : i32
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    %other = affine.apply affine_map<(b) -> ((b + 1) mod 2)>(%block)
    %theirs = kl.cluster_shared %x[%other] : !words to memref<32xi32>
    memref.store %i7, %next[%thread] : !words
    kl.cluster_barrier
    %at = arith.addi %thread, %offset : index
    memref.store %i7, %theirs[%at] : memref<32xi32> // <overrun>
    kl.cluster_barrier
    gpu.return
  }

  gpu.func @push(%waits: i1) workgroup(%x: !words) kernel {
    %i7 = arith.constant 7 : i32
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    %other = affine.apply affine_map<(b) -> ((b + 1) mod 2)>(%block)
    %theirs = kl.cluster_shared %x[%other] : !words to memref<32xi32>
    scf.if %waits {
      kl.cluster_barrier
    }
    memref.store %i7, %theirs[%thread] : memref<32xi32> // <push>
    kl.cluster_barrier
    gpu.return
  }

  gpu.func @total() workgroup(%x: !words) kernel {
    %c0 = arith.constant 0 : index
    %i0 = arith.constant 0 : i32
    %i1 = arith.constant 1 : i32
    %i64 = arith.constant 64 : i32
    %thread = gpu.thread_id x
    memref.store %i0, %x[%thread] : !words
    kl.cluster_barrier
    %leaders = kl.cluster_shared %x[%c0] : !words to memref<32xi32>
    %old = memref.atomic_rmw addi %i1, %leaders[%c0] : (i32, memref<32xi32>) -> i32
    kl.cluster_barrier
    %total = memref.load %leaders[%c0] : memref<32xi32>
    %is_right = arith.cmpi eq, %total, %i64 : i32
    cf.assert %is_right, "wrong value"
    kl.cluster_barrier
    gpu.return
  }

  gpu.func @guarded(%limit: index) kernel {
    %block = gpu.block_id x
    %is_low = arith.cmpi ult, %block, %limit : index
    scf.if %is_low {
      kl.cluster_barrier // <guarded>
    }
    gpu.return
  }
}

// CHECK-LABEL: both_barriers:
// CHECK-NEXT: silent
func.func @both_barriers() {
  %true = arith.constant true
  %config = kl.configure grid(4) block(32) cluster(2)
  kl.launch @kernels::@exchange<<<%config>>>(%true, %true) : (i1, i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: only_a_block_barrier:
// CHECK-NEXT: <read>: error: race on shared memory
// CHECK-NEXT: read of 4 bytes by kernel 'exchange', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: is not ordered after the write at <write> by kernel 'exchange', block (1, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: at byte 0 of {{.*}}
func.func @only_a_block_barrier() {
  %true = arith.constant true
  %false = arith.constant false
  %config = kl.configure grid(4) block(32) cluster(2)
  kl.launch @kernels::@exchange<<<%config>>>(%false, %true) : (i1, i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: owner_exits:
// CHECK-NEXT: <read>: error: access to the shared memory of a block that {{has|may have}} exited
// CHECK-NEXT: read {{.*}}by kernel 'exchange', block ({{[0-9]+}}, 0, 0), thread ({{[0-9]+}}, 0, 0)
func.func @owner_exits() {
  %true = arith.constant true
  %false = arith.constant false
  %config = kl.configure grid(4) block(32) cluster(2)
  kl.launch @kernels::@exchange<<<%config>>>(%true, %false) : (i1, i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: remote_fits:
// CHECK-NEXT: silent
func.func @remote_fits() {
  %c0 = arith.constant 0 : index
  %config = kl.configure grid(2) block(32) cluster(2)
  kl.launch @kernels::@overrun<<<%config>>>(%c0) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: remote_into_next:
// CHECK-NEXT: <overrun>: error: out-of-bounds access to shared memory
// CHECK-NEXT: write of 4 bytes by kernel 'overrun', block ({{[0-9]+}}, 0, 0), thread (31, 0, 0)
func.func @remote_into_next() {
  %c1 = arith.constant 1 : index
  %config = kl.configure grid(2) block(32) cluster(2)
  kl.launch @kernels::@overrun<<<%config>>>(%c1) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: owner_has_started:
// CHECK-NEXT: silent
func.func @owner_has_started() {
  %true = arith.constant true
  %config = kl.configure grid(4) block(32) cluster(2)
  kl.launch @kernels::@push<<<%config>>>(%true) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: owner_may_not_have_started:
// CHECK-NEXT: <push>: error: access to the shared memory of a block that {{.*}} started
func.func @owner_may_not_have_started() {
  %false = arith.constant false
  %config = kl.configure grid(4) block(32) cluster(2)
  kl.launch @kernels::@push<<<%config>>>(%false) : (i1) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: atomics_across_blocks:
// CHECK-NEXT: silent
func.func @atomics_across_blocks() {
  %config = kl.configure grid(4) block(32) cluster(2)
  kl.launch @kernels::@total<<<%config>>>() : () -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: whole_cluster_leaves:
// CHECK-NEXT: silent
func.func @whole_cluster_leaves() {
  %c2 = arith.constant 2 : index
  %config = kl.configure grid(4) block(32) cluster(2)
  kl.launch @kernels::@guarded<<<%config>>>(%c2) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: one_block_leaves:
// CHECK-NEXT: <guarded>: error: not all threads reach this barrier
// CHECK-NEXT: kernel 'guarded', block (2, 0, 0), thread (0, 0, 0) waits here
// CHECK-NEXT: kernel 'guarded', block (3, 0, 0), thread (0, 0, 0) has exited
func.func @one_block_leaves() {
  %c3 = arith.constant 3 : index
  %config = kl.configure grid(4) block(32) cluster(2)
  kl.launch @kernels::@guarded<<<%config>>>(%c3) : (index) -> ()
  kl.synchronize
  return
}
