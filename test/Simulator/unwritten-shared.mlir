// Each block starts with shared memory that nothing wrote.
// RUN: %cases %s %t sm_90 gfx942 gfx1100 | FileCheck %s --match-full-lines

#shared = #gpu.address_space<workgroup>
!words = memref<64xi32, #shared>

gpu.module @kernels {
  gpu.func @static(%writers: index) workgroup(%x: !words) kernel {
    %c63 = arith.constant 63 : index
    %i7 = arith.constant 7 : i32
    %thread = gpu.thread_id x
    %id = gpu.global_id x
    %writes = arith.cmpi ult, %id, %writers : index
    scf.if %writes {
      memref.store %i7, %x[%thread] : !words
    }
    gpu.barrier
    %other = arith.subi %c63, %thread : index
    %value = memref.load %x[%other] : !words // <static>
    %is_seven = arith.cmpi eq, %value, %i7 : i32
    cf.assert %is_seven, "wrong value"
    gpu.return
  }

  gpu.func @dynamic(%writers: index) kernel {
    %c0 = arith.constant 0 : index
    %c63 = arith.constant 63 : index
    %i7 = arith.constant 7 : i32
    %thread = gpu.thread_id x
    %id = gpu.global_id x
    %bytes = gpu.dynamic_shared_memory : memref<?xi8, #shared>
    %x = memref.view %bytes[%c0][] : memref<?xi8, #shared> to !words
    %writes = arith.cmpi ult, %id, %writers : index
    scf.if %writes {
      memref.store %i7, %x[%thread] : !words
    }
    gpu.barrier
    %other = arith.subi %c63, %thread : index
    %value = memref.load %x[%other] : !words // <dynamic>
    %is_seven = arith.cmpi eq, %value, %i7 : i32
    cf.assert %is_seven, "wrong value"
    gpu.return
  }

  gpu.func @bytewise(%count: index) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i0 = arith.constant 0 : i32
    %b0 = arith.constant 0 : i8
    %bytes = gpu.dynamic_shared_memory : memref<?xi8, #shared>
    %word = memref.view %bytes[%c0][] : memref<?xi8, #shared> to memref<i32, #shared>
    scf.for %at = %c0 to %count step %c1 {
      memref.store %b0, %bytes[%at] : memref<?xi8, #shared>
    }
    %value = memref.load %word[] : memref<i32, #shared> // <bytewise>
    %is_right = arith.cmpi eq, %value, %i0 : i32
    cf.assert %is_right, "wrong value"
    gpu.return
  }

  gpu.func @histogram() workgroup(%x: !words) kernel {
    %c2 = arith.constant 2 : index
    %i1 = arith.constant 1 : i32
    %old = memref.atomic_rmw addi %i1, %x[%c2] : (i32, !words) -> i32 // <histogram>
    gpu.return
  }
}

// CHECK-LABEL: static_written:
// CHECK-NEXT: silent
func.func @static_written() {
  %c128 = arith.constant 128 : index
  %config = kl.configure grid(2) block(64)
  kl.launch @kernels::@static<<<%config>>>(%c128) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: static_one_missing:
// CHECK-NEXT: <static>: error: read of shared memory that nothing wrote
// CHECK-NEXT: read of 4 bytes by kernel 'static', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: at byte 252 of {{.*}} (256 bytes{{.*}})
func.func @static_one_missing() {
  %c63 = arith.constant 63 : index
  %config = kl.configure grid(1) block(64)
  kl.launch @kernels::@static<<<%config>>>(%c63) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: left_by_earlier_block:
// CHECK-NEXT: <static>: error: read of shared memory that nothing wrote
// CHECK-NEXT: read of 4 bytes by kernel 'static', block (1, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: at byte 252 of {{.*}} (256 bytes{{.*}})
func.func @left_by_earlier_block() {
  %c64 = arith.constant 64 : index
  %config = kl.configure grid(2) block(64)
  kl.launch @kernels::@static<<<%config>>>(%c64) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: dynamic_written:
// CHECK-NEXT: silent
func.func @dynamic_written() {
  %c64 = arith.constant 64 : index
  %config = kl.configure grid(1) block(64) shared(256)
  kl.launch @kernels::@dynamic<<<%config>>>(%c64) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: dynamic_one_missing:
// CHECK-NEXT: <dynamic>: error: read of shared memory that nothing wrote
// CHECK-NEXT: read of 4 bytes by kernel 'dynamic', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: at byte 252 of {{.*}} (256 bytes{{.*}})
func.func @dynamic_one_missing() {
  %c63 = arith.constant 63 : index
  %config = kl.configure grid(1) block(64) shared(256)
  kl.launch @kernels::@dynamic<<<%config>>>(%c63) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: every_byte:
// CHECK-NEXT: silent
func.func @every_byte() {
  %c4 = arith.constant 4 : index
  %config = kl.configure grid(1) block(1) shared(256)
  kl.launch @kernels::@bytewise<<<%config>>>(%c4) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: three_bytes:
// CHECK-NEXT: <bytewise>: error: read of shared memory that nothing wrote
// CHECK-NEXT: read of 4 bytes by kernel 'bytewise', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: at byte 0 of {{.*}} (256 bytes{{.*}})
func.func @three_bytes() {
  %c3 = arith.constant 3 : index
  %config = kl.configure grid(1) block(1) shared(256)
  kl.launch @kernels::@bytewise<<<%config>>>(%c3) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: histogram_never_cleared:
// CHECK-NEXT: <histogram>: error: read of shared memory that nothing wrote
// CHECK-NEXT: atomic update of 4 bytes by kernel 'histogram', block (0, 0, 0), thread (0, 0, 0)
// CHECK-NEXT: at byte 8 of {{.*}} (256 bytes{{.*}})
func.func @histogram_never_cleared() {
  %config = kl.configure grid(1) block(64)
  kl.launch @kernels::@histogram<<<%config>>>() : () -> ()
  kl.synchronize
  return
}
