// A block that skips the grid's barrier. On NVIDIA the others poll for it.
// RUN: %cases %s %t sm_90 | FileCheck %s --match-full-lines
// RUN: %cases %s %t gfx942 | FileCheck %s --match-full-lines

gpu.module @kernels {
  gpu.func @whole_grid(%limit: index) kernel {
    %block = gpu.block_id x
    %is_low = arith.cmpi ult, %block, %limit : index
    scf.if %is_low {
      kl.grid_barrier // <grid>
    }
    gpu.return
  }
}

// CHECK-LABEL: all_blocks_of_grid:
// CHECK-NEXT: silent
func.func @all_blocks_of_grid() {
  %c2 = arith.constant 2 : index
  %config = kl.configure grid(2) block(64) cooperative
  kl.launch @kernels::@whole_grid<<<%config>>>(%c2) : (index) -> ()
  kl.synchronize
  return
}

// CHECK-LABEL: one_block_of_grid:
// CHECK-NEXT: <grid>: error: {{deadlock|not all threads reach this barrier}}
// CHECK-NEXT: kernel 'whole_grid', block (0, 0, 0), thread (0, 0, 0) waits {{.*}}
// CHECK-NOT: {{.*}}cooperative{{.*}}
func.func @one_block_of_grid() {
  %c1 = arith.constant 1 : index
  %config = kl.configure grid(2) block(64) cooperative
  kl.launch @kernels::@whole_grid<<<%config>>>(%c1) : (index) -> ()
  kl.synchronize
  return
}
