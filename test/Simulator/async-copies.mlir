// An asynchronous copy may write at any time until the wait that covers its group.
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

  // Thread 0 refills a tile that thread `reader` reads, before and after.
  gpu.func @refill(%source: memref<8xi32>, %count: index, %reader: index, %reads_early: i1)
      workgroup(%x: !words) kernel {
    %c0 = arith.constant 0 : index
    %thread = gpu.thread_id x
    %is_first = arith.cmpi eq, %thread, %c0 : index
    %is_reader = arith.cmpi eq, %thread, %reader : index
    %word = memref.load %source[%c0] : memref<8xi32>
    scf.if %is_first {
      memref.store %word, %x[%c0] : !words
    }
    gpu.barrier
    scf.if %is_reader {
      %old = memref.load %x[%c0] : !words
      memref.store %old, %source[%reader] : memref<8xi32>
    }
    scf.if %is_first {
      %copy = nvgpu.device_async_copy %source[%c0], %x[%c0], 4, %count : memref<8xi32> to !words // <refill>
      %group = nvgpu.device_async_create_group %copy
      scf.if %reads_early {
        %stale = memref.load %x[%c0] : !words // <stale>
        memref.store %stale, %source[%c0] : memref<8xi32>
      }
    }
    gpu.barrier
    nvvm.cp.async.wait.group 0
    gpu.return
  }
}

func.func private @refill(%count: index, %reader: index, %reads_early: i1) {
  %i7 = arith.constant 7 : i32
  %source = kl.alloc() : memref<8xi32>
  kl.memset %source, %i7 : memref<8xi32>, i32
  %config = kl.configure grid(1) block(8)
  kl.launch @kernels::@refill<<<%config>>>(%source, %count, %reader, %reads_early)
      : (memref<8xi32>, index, index, i1) -> ()
  kl.synchronize
  return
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

// CHECK-LABEL: refilled_by_its_reader:
// CHECK-NEXT: silent
func.func @refilled_by_its_reader() {
  %count = arith.constant 4 : index
  %reader = arith.constant 0 : index
  %reads_early = arith.constant false
  call @refill(%count, %reader, %reads_early) : (index, index, i1) -> ()
  return
}

// CHECK-LABEL: refilled_under_a_reader:
// CHECK-NEXT: error: race on shared memory
func.func @refilled_under_a_reader() {
  %count = arith.constant 4 : index
  %reader = arith.constant 7 : index
  %reads_early = arith.constant false
  call @refill(%count, %reader, %reads_early) : (index, index, i1) -> ()
  return
}

// CHECK-LABEL: read_before_the_wait:
// CHECK-NEXT: <stale>: error: read of shared memory that nothing wrote
func.func @read_before_the_wait() {
  %count = arith.constant 4 : index
  %reader = arith.constant 0 : index
  %reads_early = arith.constant true
  call @refill(%count, %reader, %reads_early) : (index, index, i1) -> ()
  return
}

// CHECK-LABEL: longer_source:
// CHECK-NEXT: <refill>: error: an asynchronous copy reads more than it writes
func.func @longer_source() {
  %count = arith.constant 5 : index
  %reader = arith.constant 0 : index
  %reads_early = arith.constant false
  call @refill(%count, %reader, %reads_early) : (index, index, i1) -> ()
  return
}
