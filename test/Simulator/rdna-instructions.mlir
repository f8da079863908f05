// Where RDNA is less forgiving than CDNA.
// RUN: %cases %s %t gfx1100 gfx1201 | FileCheck %s

gpu.module @kernels {
  gpu.func @unchecked(%cells: memref<4xi32>, %at: i32) kernel {
    amdgpu.raw_buffer_store {boundsCheck = false} %at -> %cells[%at] : i32 -> memref<4xi32>, i32 // <store>
    gpu.return
  }

  gpu.func @rotate_wave(%value: i32) kernel {
    %moved = rocdl.update.dpp %value, %value with 308, 15, 15, false : i32 // <dpp>
    gpu.return
  }
}

// CHECK-LABEL: past_an_unchecked_buffer:
// CHECK-NEXT: <store>: error: out-of-bounds access to global memory
func.func @past_an_unchecked_buffer() {
  %at = arith.constant 4 : i32
  %cells = kl.alloc() : memref<4xi32>
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@unchecked<<<%config>>>(%cells, %at) : (memref<4xi32>, i32) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: control_of_another_chip:
// CHECK-NEXT: <dpp>: error: this chip lacks a DPP instruction's control
func.func @control_of_another_chip() {
  %value = arith.constant 4 : i32
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@rotate_wave<<<%config>>>(%value) : (i32) -> ()
  kl.synchronize
  return
}
