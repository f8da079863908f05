// The bounds and lifetime of device buffers, and which side may touch what.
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

// CHECK-LABEL: first_and_last:
// CHECK-NEXT: silent
func.func @first_and_last() {
  %c0 = arith.constant 0 : index
  %c63 = arith.constant 63 : index
  %x = call @filled() : () -> !words
  call @read(%x, %c0) : (!words, index) -> ()
  call @read(%x, %c63) : (!words, index) -> ()
  call @write(%x, %c63) : (!words, index) -> ()
  kl.free %x : !words
  return
}

// CHECK-LABEL: read_past_end:
// CHECK-NEXT: <read>: error: out-of-bounds access to global memory
// CHECK-NEXT: read of 4 bytes by kernel 'read', block (1, 0, 0), thread (63, 0, 0), launched on a default stream at <launch-read>
// CHECK-NEXT: at 0 bytes past the end of buffer #1 (256 bytes, allocated at <alloc>)
func.func @read_past_end() {
  %c64 = arith.constant 64 : index
  %x = call @filled() : () -> !words
  call @read(%x, %c64) : (!words, index) -> ()
  return
}

// CHECK-LABEL: write_past_end:
// CHECK-NEXT: <write>: error: out-of-bounds access to global memory
// CHECK-NEXT: write of 4 bytes by kernel 'write', block (1, 0, 0), thread (63, 0, 0), launched on a default stream at <launch-write>
// CHECK-NEXT: at 4 bytes past the end of buffer #1 (256 bytes, allocated at <alloc>)
func.func @write_past_end() {
  %c65 = arith.constant 65 : index
  %x = call @filled() : () -> !words
  call @write(%x, %c65) : (!words, index) -> ()
  return
}

// CHECK-LABEL: far_past_end:
// CHECK-NEXT: <write>: error: out-of-bounds access to global memory
// CHECK-NEXT: write of 4 bytes by kernel 'write', block (1, 0, 0), thread (63, 0, 0), launched on a default stream at <launch-write>
// CHECK-NEXT: at 4000000000000 bytes past the end of buffer #1 (256 bytes, allocated at <alloc>)
func.func @far_past_end() {
  %x = call @filled() : () -> !words
  %far = arith.constant 1000000000064 : index
  call @write(%x, %far) : (!words, index) -> ()
  return
}

// CHECK-LABEL: before_start:
// CHECK-NEXT: <read>: error: out-of-bounds access to global memory
// CHECK-NEXT: read of 4 bytes by kernel 'read', block (1, 0, 0), thread (63, 0, 0), launched on a default stream at <launch-read>
// CHECK-NEXT: at 4 bytes before buffer #1 (256 bytes, allocated at <alloc>)
func.func @before_start() {
  %cm1 = arith.constant -1 : index
  %x = call @filled() : () -> !words
  call @read(%x, %cm1) : (!words, index) -> ()
  return
}

// CHECK-LABEL: into_neighbour:
// CHECK-NEXT: <read>: error: out-of-bounds access to global memory
// CHECK-NEXT: read of 4 bytes by kernel 'read', block (1, 0, 0), thread (63, 0, 0), launched on a default stream at <launch-read>
// CHECK-NEXT: at {{[0-9]+}} bytes {{before|past the end of}} buffer #1 (256 bytes, allocated at <alloc>)
func.func @into_neighbour() {
  %c4 = arith.constant 4 : index
  %x = call @filled() : () -> !words
  %y = call @filled() : () -> !words
  %x_at = memref.extract_aligned_pointer_as_index %x : !words -> index
  %y_at = memref.extract_aligned_pointer_as_index %y : !words -> index
  %bytes = arith.subi %y_at, %x_at : index
  %words = arith.divsi %bytes, %c4 : index
  call @read(%x, %words) : (!words, index) -> ()
  return
}

// CHECK-LABEL: copy_past_end:
// CHECK-NEXT: <copy>: error: out-of-bounds access to global memory
// CHECK-NEXT: read of 260 bytes by the copy on a default stream
// CHECK-NEXT: at byte 0 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @copy_past_end() {
  %x = call @filled() : () -> !words
  %host = memref.alloca() : memref<65xi32>
  %longer = memref.reinterpret_cast %x to offset: [0], sizes: [65], strides: [1]
      : !words to memref<65xi32>
  kl.memcpy %host, %longer : memref<65xi32>, memref<65xi32> // <copy>
  kl.synchronize
  return
}

// CHECK-LABEL: use_after_free:
// CHECK-NEXT: <read>: error: use after free
// CHECK-NEXT: read of 4 bytes by kernel 'read', block (1, 0, 0), thread (63, 0, 0), launched on a default stream at <launch-read>
// CHECK-NEXT: at byte 4 of buffer #1 (256 bytes, allocated at <alloc>, freed at <free>)
func.func @use_after_free() {
  %c1 = arith.constant 1 : index
  %x = call @filled() : () -> !words
  kl.free %x : !words // <free>
  call @read(%x, %c1) : (!words, index) -> ()
  return
}

// A real allocator would hand the same address out again.
// CHECK-LABEL: use_after_reallocation:
// CHECK-NEXT: <write>: error: use after free
// CHECK-NEXT: write of 4 bytes by kernel 'write', block (1, 0, 0), thread (63, 0, 0), launched on a default stream at <launch-write>
// CHECK-NEXT: at byte 4 of buffer #1 (256 bytes, allocated at <alloc>, freed at <early>)
func.func @use_after_reallocation() {
  %c1 = arith.constant 1 : index
  %x = call @filled() : () -> !words
  kl.free %x : !words // <early>
  kl.synchronize
  %y = call @filled() : () -> !words
  call @write(%x, %c1) : (!words, index) -> ()
  return
}

// CHECK-LABEL: fill_after_free:
// CHECK-NEXT: <fill>: error: use after free
// CHECK-NEXT: write of 256 bytes by the fill on a default stream
// CHECK-NEXT: at byte 0 of buffer #1 (256 bytes, allocated at <alloc>, freed at <before-fill>)
func.func @fill_after_free() {
  %i0 = arith.constant 0 : i32
  %x = call @filled() : () -> !words
  kl.free %x : !words // <before-fill>
  kl.memset %x, %i0 : !words, i32 // <fill>
  kl.synchronize
  return
}

// CHECK-LABEL: free_in_stream_order:
// CHECK-NEXT: silent
func.func @free_in_stream_order() {
  %c0 = arith.constant 0 : index
  %x = call @filled() : () -> !words
  %config = kl.configure grid(2) block(64)
  kl.launch @kernels::@read<<<%config>>>(%x, %c0) : (!words, index) -> ()
  kl.free %x : !words
  kl.synchronize
  return
}

// CHECK-LABEL: double_free:
// CHECK-NEXT: <twice>: error: double free
// CHECK-NEXT: at byte 0 of buffer #1 (256 bytes, allocated at <alloc>, freed at <once>)
func.func @double_free() {
  %x = call @filled() : () -> !words
  kl.free %x : !words // <once>
  kl.free %x : !words // <twice>
  kl.synchronize
  return
}

// CHECK-LABEL: free_of_host_memory:
// CHECK-NEXT: <free-host>: error: free of what was not allocated
// CHECK-NEXT: the address is in no device buffer
func.func @free_of_host_memory() {
  %x = memref.alloc() : !words
  kl.free %x : !words // <free-host>
  kl.synchronize
  return
}

// CHECK-LABEL: host_heap_on_device:
// CHECK-NEXT: <write>: error: host pointer on the device
// CHECK-NEXT: write of 4 bytes by kernel 'write', block (1, 0, 0), thread (63, 0, 0), launched on a default stream at <launch-write>
// CHECK-NEXT: the address is in no device buffer{{.*}}
func.func @host_heap_on_device() {
  %c0 = arith.constant 0 : index
  %x = memref.alloc() : !words
  call @write(%x, %c0) : (!words, index) -> ()
  return
}

// CHECK-LABEL: host_stack_on_device:
// CHECK-NEXT: <read>: error: host pointer on the device
// CHECK-NEXT: read of 4 bytes by kernel 'read', block (1, 0, 0), thread (63, 0, 0), launched on a default stream at <launch-read>
// CHECK-NEXT: the address is in no device buffer{{.*}}
func.func @host_stack_on_device() {
  %c0 = arith.constant 0 : index
  %i7 = arith.constant 7 : i32
  %x = memref.alloca() : !words
  memref.store %i7, %x[%c0] : !words
  call @read(%x, %c0) : (!words, index) -> ()
  return
}

// CHECK-LABEL: host_pointer_never_used:
// CHECK-NEXT: silent
func.func @host_pointer_never_used() {
  %c0 = arith.constant 0 : index
  %x = memref.alloca() : !words
  %config = kl.configure grid(1) block(64)
  kl.launch @kernels::@read<<<%config>>>(%x, %c0) : (!words, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: device_write_on_host:
// CHECK-NEXT: <host-write>: error: device pointer on the host
// CHECK-NEXT: write of 4 bytes by the host
// CHECK-NEXT: at byte 8 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @device_write_on_host() {
  %c2 = arith.constant 2 : index
  %i1 = arith.constant 1 : i32
  %x = call @filled() : () -> !words
  kl.synchronize
  memref.store %i1, %x[%c2] : !words // <host-write>
  return
}

// CHECK-LABEL: device_read_on_host:
// CHECK-NEXT: <host-read>: error: device pointer on the host
// CHECK-NEXT: read of 4 bytes by the host
// CHECK-NEXT: at byte 8 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @device_read_on_host() {
  %c2 = arith.constant 2 : index
  %i7 = arith.constant 7 : i32
  %x = call @filled() : () -> !words
  kl.synchronize
  %value = memref.load %x[%c2] : !words // <host-read>
  %is_seven = arith.cmpi eq, %value, %i7 : i32
  cf.assert %is_seven, "wrong value"
  return
}

// CHECK-LABEL: device_copy_on_host:
// CHECK-NEXT: <host-copy>: error: device pointer on the host
// CHECK-NEXT: write of 256 bytes by the host
// CHECK-NEXT: at byte 0 of buffer #1 (256 bytes, allocated at <alloc>)
func.func @device_copy_on_host() {
  %x = call @filled() : () -> !words
  %host = memref.alloc() : !words
  kl.synchronize
  memref.copy %host, %x : !words to !words // <host-copy>
  return
}

// CHECK-LABEL: copied_to_host:
// CHECK-NEXT: silent
func.func @copied_to_host() {
  %c2 = arith.constant 2 : index
  %i7 = arith.constant 7 : i32
  %x = call @filled() : () -> !words
  %host = memref.alloca() : !words
  kl.memcpy %host, %x : !words, !words
  kl.synchronize
  %value = memref.load %host[%c2] : !words
  %is_seven = arith.cmpi eq, %value, %i7 : i32
  cf.assert %is_seven, "wrong value"
  return
}
