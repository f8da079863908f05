// A sync orders only the lanes that it names. AMD's waves run in step, so there
// it orders them all.
// RUN: %cases %s %t sm_90 | FileCheck %s --match-full-lines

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

  gpu.func @halves(%distance: index) workgroup(%x: !words) kernel {
    %c16 = arith.constant 16 : index
    %im65536 = arith.constant -65536 : i32
    %i0 = arith.constant 0 : i32
    %i64 = arith.constant 64 : i32
    %i65535 = arith.constant 65535 : i32
    %thread = gpu.thread_id x
    %number = arith.index_cast %thread : index to i32
    memref.store %i0, %x[%thread] : !words
    gpu.barrier
    %other = arith.xori %thread, %distance : index
    %is_low = arith.cmpi ult, %thread, %c16 : index
    %mask = arith.select %is_low, %i65535, %im65536 : i32
    memref.store %number, %x[%thread] : !words // <half-write>
    kl.sync_warp mask(%mask : i32)
    %value = memref.load %x[%other] : !words // <half-read>
    %is_small = arith.cmpi ult, %value, %i64 : i32
    cf.assert %is_small, "wrong value"
    gpu.return
  }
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

// CHECK-LABEL: beyond_warp:
// CHECK-NEXT: <{{read|write}}>: error: race on shared memory
func.func @beyond_warp() {
  %c32 = arith.constant 32 : index
  %i32 = arith.constant 32 : i32
  %config = kl.configure grid(1) block(64)
  kl.launch @kernels::@swap<<<%config>>>(%c32, %i32) : (index, i32) -> ()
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

// CHECK-LABEL: beyond_segment:
// CHECK-NEXT: <read>: error: race on shared memory
// CHECK-NEXT: read of 4 bytes by kernel 'swap', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: is not ordered after the write at <write> by kernel 'swap', block (0, 0, 0), thread (8, 0, 0)
// CHECK-NEXT: at byte 32 of {{.*}} ({{[0-9]+}} bytes, declared at {{.*}})
func.func @beyond_segment() {
  %c8 = arith.constant 8 : index
  %i8 = arith.constant 8 : i32
  %config = kl.configure grid(1) block(64)
  kl.launch @kernels::@swap<<<%config>>>(%c8, %i8) : (index, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: within_mask:
// CHECK-NEXT: silent
func.func @within_mask() {
  %c15 = arith.constant 15 : index
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@halves<<<%config>>>(%c15) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: beyond_mask:
// CHECK-NEXT: <half-read>: error: race on shared memory
// CHECK-NEXT: read of 4 bytes by kernel 'halves', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: is not ordered after the write at <half-write> by kernel 'halves', block (0, 0, 0), thread (16, 0, 0)
// CHECK-NEXT: at byte 64 of {{.*}} ({{[0-9]+}} bytes, declared at {{.*}})
func.func @beyond_mask() {
  %c16 = arith.constant 16 : index
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@halves<<<%config>>>(%c16) : (index) -> ()
  kl.synchronize
  return
}
