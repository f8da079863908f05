// Lanes of one warp are no more ordered than warps are, until they sync.
// RUN: %cases %s %t sm_90 gfx942 gfx1100 | FileCheck %s --match-full-lines

#shared = #gpu.address_space<workgroup>
!words = memref<64xi32, #shared>

gpu.module @kernels {
  gpu.func @swap(%distance: index, %width: i32) workgroup(%x: !words) kernel {
    %i0 = arith.constant 0 : i32
    %i64 = arith.constant 64 : i32
    %thread = gpu.thread_id x
    %number = arith.index_cast %thread : index to i32
    memref.store %i0, %x[%thread] : !words
    gpu.barrier
    %other = arith.xori %thread, %distance : index
    memref.store %number, %x[%thread] : !words // <write>
    kl.sync_warp width(%width)
    %value = memref.load %x[%other] : !words // <read>
    %is_small = arith.cmpi ult, %value, %i64 : i32
    cf.assert %is_small, "wrong value"
    gpu.return
  }

  gpu.func @unsynced() workgroup(%x: !words) kernel {
    %c1 = arith.constant 1 : index
    %i0 = arith.constant 0 : i32
    %i1 = arith.constant 1 : i32
    %thread = gpu.thread_id x
    memref.store %i0, %x[%thread] : !words
    gpu.barrier
    %other = arith.xori %thread, %c1 : index
    %value = memref.load %x[%other] : !words // <plain-read>
    %sum = arith.addi %value, %i1 : i32
    memref.store %sum, %x[%thread] : !words // <plain-write>
    gpu.return
  }

  // A shuffle makes lanes meet, but is no memory barrier.
  gpu.func @shuffled() workgroup(%x: !words) kernel {
    %i0 = arith.constant 0 : i32
    %i1 = arith.constant 1 : i32
    %i64 = arith.constant 64 : i32
    %thread = gpu.thread_id x
    %number = arith.index_cast %thread : index to i32
    memref.store %i0, %x[%thread] : !words
    gpu.barrier
    memref.store %number, %x[%thread] : !words // <before>
    %theirs, %in_range = kl.shuffle xor %number, %i1 : i32
    %other = arith.index_cast %theirs : i32 to index
    %value = memref.load %x[%other] : !words // <after>
    %is_small = arith.cmpi ult, %value, %i64 : i32
    cf.assert %is_small, "wrong value"
    gpu.return
  }

  gpu.func @tree() workgroup(%x: !words) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c5 = arith.constant 5 : index
    %i1 = arith.constant 1 : i32
    %i32 = arith.constant 32 : i32
    %thread = gpu.thread_id x
    memref.store %i1, %x[%thread] : !words
    scf.for %step = %c0 to %c5 step %c1 {
      kl.sync_warp
      %distance = arith.shli %c1, %step : index
      %other = arith.xori %thread, %distance : index
      %mine = memref.load %x[%thread] : !words
      %theirs = memref.load %x[%other] : !words
      %sum = arith.addi %mine, %theirs : i32
      kl.sync_warp
      memref.store %sum, %x[%thread] : !words
    }
    %total = memref.load %x[%thread] : !words
    %is_right = arith.cmpi eq, %total, %i32 : i32
    cf.assert %is_right, "wrong value"
    gpu.return
  }
}

// CHECK-LABEL: no_sync:
// CHECK-NEXT: <plain-{{read|write}}>: error: race on shared memory
func.func @no_sync() {
  %config = kl.configure grid(1) block(64)
  kl.launch @kernels::@unsynced<<<%config>>>() : () -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: within_warp:
// CHECK-NEXT: silent
func.func @within_warp() {
  %c31 = arith.constant 31 : index
  %i32 = arith.constant 32 : i32
  %config = kl.configure grid(1) block(64)
  kl.launch @kernels::@swap<<<%config>>>(%c31, %i32) : (index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: within_segment:
// CHECK-NEXT: silent
func.func @within_segment() {
  %c7 = arith.constant 7 : index
  %i8 = arith.constant 8 : i32
  %config = kl.configure grid(1) block(64)
  kl.launch @kernels::@swap<<<%config>>>(%c7, %i8) : (index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: shuffle_as_barrier:
// CHECK-NEXT: <after>: error: race on shared memory
// CHECK-NEXT: read of 4 bytes by kernel 'shuffled', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: is not ordered after the write at <before> by kernel 'shuffled', block (0, 0, 0), thread (1, 0, 0)
// CHECK-NEXT: at byte 4 of {{.*}} ({{[0-9]+}} bytes, declared at {{.*}})
func.func @shuffle_as_barrier() {
  %config = kl.configure grid(1) block(64)
  kl.launch @kernels::@shuffled<<<%config>>>() : () -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: synced_in_a_loop:
// CHECK-NEXT: silent
func.func @synced_in_a_loop() {
  %config = kl.configure grid(1) block(64)
  kl.launch @kernels::@tree<<<%config>>>() : () -> ()
  kl.synchronize
  return
}
