// RUN: kl-compile %s --target=sm_90 --emit=ptx | FileCheck %s --check-prefix=EARLY
// EARLY: griddepcontrol.wait
// EARLY: ld.global
// EARLY: st.global
// EARLY: griddepcontrol.launch_dependents

// Chips that never start a kernel early have nothing to wait for.
// RUN: kl-compile %s --target=sm_80 --emit=ptx | FileCheck %s --check-prefix=PLAIN --implicit-check-not=griddep
// PLAIN: .entry step(

gpu.module @kernels {
  gpu.func @step(%x: memref<i32>) kernel {
    kl.dependency_wait
    %old = memref.load %x[] : memref<i32>
    %new = arith.muli %old, %old : i32
    memref.store %new, %x[] : memref<i32>
    kl.dependency_trigger
    gpu.return
  }
}
