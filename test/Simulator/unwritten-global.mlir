// Reads of device memory that nothing wrote. Copies carry that state along.
// RUN: %cases %s %t sm_90 gfx942 gfx1100 | FileCheck %s --match-full-lines

!words = memref<64xi32>

gpu.module @kernels {
  gpu.func @read(%x: !words, %at: index) kernel {
    %c127 = arith.constant 127 : index
    %i7 = arith.constant 7 : i32
    %id = gpu.global_id x
    %is_last = arith.cmpi eq, %id, %c127 : index
    scf.if %is_last {
      %value = memref.load %x[%at] : !words // <read>
      %is_seven = arith.cmpi eq, %value, %i7 : i32
      cf.assert %is_seven, "wrong value"
    }
    gpu.return
  }

  gpu.func @write(%x: !words, %at: index) kernel {
    %c127 = arith.constant 127 : index
    %i7 = arith.constant 7 : i32
    %id = gpu.global_id x
    %is_last = arith.cmpi eq, %id, %c127 : index
    scf.if %is_last {
      memref.store %i7, %x[%at] : !words // <write>
    }
    gpu.return
  }

  gpu.func @add(%x: !words, %at: index) kernel {
    %i1 = arith.constant 1 : i32
    %old = memref.atomic_rmw addi %i1, %x[%at] : (i32, !words) -> i32 // <add>
    gpu.return
  }
}

func.func private @allocate() -> !words {
  %x = kl.alloc() : !words // <alloc>
  return %x : !words
}

func.func private @filled() -> !words {
  %i7 = arith.constant 7 : i32
  %x = call @allocate() : () -> !words
  kl.memset %x, %i7 : !words, i32
  return %x : !words
}

func.func private @read(%x: !words, %at: index) {
  %config = kl.configure grid(2) block(64)
  kl.launch @kernels::@read<<<%config>>>(%x, %at) : (!words, index) -> () // <launch-read>
  kl.synchronize
  return
}

func.func private @write(%x: !words, %at: index) {
  %config = kl.configure grid(2) block(64)
  kl.launch @kernels::@write<<<%config>>>(%x, %at) : (!words, index) -> () // <launch-write>
  kl.synchronize
  return
}

// CHECK-LABEL: never_written:
// CHECK-NEXT: <read>: error: read of global memory that nothing wrote
// CHECK-NEXT: read of 4 bytes by kernel 'read', block (1, 0, 0), thread (63, 0, 0), launched on a default stream at <launch-read>
// CHECK-NEXT: at byte 20 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @never_written() {
  %c5 = arith.constant 5 : index
  %x = call @allocate() : () -> !words
  call @read(%x, %c5) : (!words, index) -> ()
  return
}

// CHECK-LABEL: written_by_kernel:
// CHECK-NEXT: silent
func.func @written_by_kernel() {
  %c5 = arith.constant 5 : index
  %x = call @allocate() : () -> !words
  call @write(%x, %c5) : (!words, index) -> ()
  call @read(%x, %c5) : (!words, index) -> ()
  return
}

// CHECK-LABEL: beside_the_written:
// CHECK-NEXT: <read>: error: read of global memory that nothing wrote
// CHECK-NEXT: read of 4 bytes by kernel 'read', block (1, 0, 0), thread (63, 0, 0), launched on a default stream at <launch-read>
// CHECK-NEXT: at byte 24 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @beside_the_written() {
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  %x = call @allocate() : () -> !words
  call @write(%x, %c5) : (!words, index) -> ()
  call @read(%x, %c6) : (!words, index) -> ()
  return
}

// CHECK-LABEL: filled_half:
// CHECK-NEXT: silent
func.func @filled_half() {
  %c31 = arith.constant 31 : index
  %i7 = arith.constant 7 : i32
  %x = call @allocate() : () -> !words
  %half = memref.subview %x[0] [32] [1] : !words to memref<32xi32, strided<[1]>>
  kl.memset %half, %i7 : memref<32xi32, strided<[1]>>, i32
  call @read(%x, %c31) : (!words, index) -> ()
  return
}

// CHECK-LABEL: other_half:
// CHECK-NEXT: <read>: error: read of global memory that nothing wrote
// CHECK-NEXT: read of 4 bytes by kernel 'read', block (1, 0, 0), thread (63, 0, 0), launched on a default stream at <launch-read>
// CHECK-NEXT: at byte 128 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @other_half() {
  %c32 = arith.constant 32 : index
  %i7 = arith.constant 7 : i32
  %x = call @allocate() : () -> !words
  %half = memref.subview %x[0] [32] [1] : !words to memref<32xi32, strided<[1]>>
  kl.memset %half, %i7 : memref<32xi32, strided<[1]>>, i32
  call @read(%x, %c32) : (!words, index) -> ()
  return
}

// CHECK-LABEL: copy_of_written:
// CHECK-NEXT: silent
func.func @copy_of_written() {
  %c5 = arith.constant 5 : index
  %x = call @allocate() : () -> !words
  %y = call @allocate() : () -> !words
  call @write(%x, %c5) : (!words, index) -> ()
  kl.memcpy %y, %x : !words, !words
  call @read(%y, %c5) : (!words, index) -> ()
  return
}

// CHECK-LABEL: copy_of_unwritten:
// CHECK-NEXT: <read>: error: read of global memory that nothing wrote
// CHECK-NEXT: read of 4 bytes by kernel 'read', block (1, 0, 0), thread (63, 0, 0), launched on a default stream at <launch-read>
// CHECK-NEXT: at byte 24 of buffer #2 (256 bytes, allocated at <alloc>)
func.func @copy_of_unwritten() {
  %c5 = arith.constant 5 : index
  %c6 = arith.constant 6 : index
  %x = call @allocate() : () -> !words
  %y = call @allocate() : () -> !words
  call @write(%x, %c5) : (!words, index) -> ()
  kl.memcpy %y, %x : !words, !words
  call @read(%y, %c6) : (!words, index) -> ()
  return
}

// CHECK-LABEL: unwritten_over_written:
// CHECK-NEXT: <read>: error: read of global memory that nothing wrote
// CHECK-NEXT: read of 4 bytes by kernel 'read', block (1, 0, 0), thread (63, 0, 0), launched on a default stream at <launch-read>
// CHECK-NEXT: at byte 24 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @unwritten_over_written() {
  %c6 = arith.constant 6 : index
  %x = call @filled() : () -> !words
  %y = call @allocate() : () -> !words
  kl.memcpy %x, %y : !words, !words
  call @read(%x, %c6) : (!words, index) -> ()
  return
}

// CHECK-LABEL: copied_from_host:
// CHECK-NEXT: silent
func.func @copied_from_host() {
  %c5 = arith.constant 5 : index
  %i7 = arith.constant 7 : i32
  %x = call @allocate() : () -> !words
  %host = memref.alloca() : !words
  memref.store %i7, %host[%c5] : !words
  kl.memcpy %x, %host : !words, !words
  call @read(%x, %c5) : (!words, index) -> ()
  return
}

// Outputs often have unused room.
// CHECK-LABEL: partly_written_to_host:
// CHECK-NEXT: silent
func.func @partly_written_to_host() {
  %c5 = arith.constant 5 : index
  %x = call @allocate() : () -> !words
  call @write(%x, %c5) : (!words, index) -> ()
  %host = memref.alloca() : !words
  kl.memcpy %host, %x : !words, !words
  kl.synchronize
  return
}

// CHECK-LABEL: fresh_after_free:
// CHECK-NEXT: <read>: error: read of global memory that nothing wrote
// CHECK-NEXT: read of 4 bytes by kernel 'read', block (1, 0, 0), thread (63, 0, 0), launched on a default stream at <launch-read>
// CHECK-NEXT: at byte 0 of buffer #2 (256 bytes, allocated at <alloc>)
func.func @fresh_after_free() {
  %c0 = arith.constant 0 : index
  %old = call @filled() : () -> !words
  kl.free %old : !words
  kl.synchronize
  %x = call @allocate() : () -> !words
  call @read(%x, %c0) : (!words, index) -> ()
  return
}

// CHECK-LABEL: counter_never_cleared:
// CHECK-NEXT: <add>: error: read of global memory that nothing wrote
// CHECK-NEXT: atomic update of 4 bytes by kernel 'add', block (0, 0, 0), thread (0, 0, 0), {{.*}}
// CHECK-NEXT: at byte 0 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @counter_never_cleared() {
  %c0 = arith.constant 0 : index
  %x = call @allocate() : () -> !words
  %config = kl.configure grid(1) block(64)
  kl.launch @kernels::@add<<<%config>>>(%x, %c0) : (!words, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: counter_cleared:
// CHECK-NEXT: silent
func.func @counter_cleared() {
  %c0 = arith.constant 0 : index
  %x = call @filled() : () -> !words
  %config = kl.configure grid(1) block(64)
  kl.launch @kernels::@add<<<%config>>>(%x, %c0) : (!words, index) -> ()
  kl.synchronize
  return
}
