// An asynchronous copy writes shared memory only at the wait that covers its group.
// RUN: %cases %s %t sm_80 sm_90 | FileCheck %s

!words = memref<8xi32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @read_one(%source: memref<8xi32>, %start: index, %at: index) workgroup(%x: !words) kernel {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %i7 = arith.constant 7 : i32
    %front = nvgpu.device_async_copy %source[%start], %x[%c0], 4 : memref<8xi32> to !words // <front>
    %older = nvgpu.device_async_create_group %front
    %back = nvgpu.device_async_copy %source[%c4], %x[%c4], 4 : memref<8xi32> to !words
    %newer = nvgpu.device_async_create_group %back
    nvgpu.device_async_wait %older {numGroups = 1 : i32}
    %value = memref.load %x[%at] : !words // <load>
    %is_seven = arith.cmpi eq, %value, %i7 : i32
    cf.assert %is_seven, "wrong value"
    nvgpu.device_async_wait %newer
    gpu.return
  }
}

func.func private @read_one(%start: index, %at: index) {
  %i7 = arith.constant 7 : i32
  %source = kl.alloc() : memref<8xi32>
  kl.memset %source, %i7 : memref<8xi32>, i32
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@read_one<<<%config>>>(%source, %start, %at) : (memref<8xi32>, index, index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: landed:
// CHECK-NEXT: silent
func.func @landed() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  call @read_one(%c0, %c3) : (index, index) -> ()
  return
}

// CHECK-LABEL: still_in_flight:
// CHECK-NEXT: <load>: error: read of shared memory that nothing wrote
func.func @still_in_flight() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  call @read_one(%c0, %c4) : (index, index) -> ()
  return
}

// CHECK-LABEL: past_the_source:
// CHECK-NEXT: <front>: error: out-of-bounds access to global memory
func.func @past_the_source() {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  call @read_one(%c8, %c0) : (index, index) -> ()
  return
}

// CHECK-LABEL: misaligned:
// CHECK-NEXT: <front>: error: {{.*}}misaligned
func.func @misaligned() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  call @read_one(%c1, %c0) : (index, index) -> ()
  return
}
