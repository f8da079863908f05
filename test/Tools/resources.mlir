// RUN: kl-compile %s --target=gfx942 --emit=resources | FileCheck %s
// RUN: %fails %no_toolkit kl-compile %s --target=sm_90 --emit=resources | FileCheck %s --check-prefix=MISSING

// A kernel has the name that was written, and with no fixed block size, the
// largest that fills the chip best.
// CHECK:      Chip Registers Spilled Shared Threads Occupancy Kernel
// CHECK-NEXT: gfx942 0 0 0 512 100% a.b
// CHECK-NEXT: gfx942 0 0 0 1024 100% free

// MISSING: error: ptxas chooses registers, and was not found

gpu.module @kernels {
  gpu.func @"a.b"() kernel
      attributes {kl.launch_bounds = #kl.launch_bounds<max_threads = 700>} {
    gpu.return
  }
  gpu.func @free() kernel {
    gpu.return
  }
}
