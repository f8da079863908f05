// With no image there is nothing to register, but stubs and launches remain.

// RUN: %no_toolkit kl-compile %s --target=sm_90 --host-only -o %t.o
// RUN: llvm-nm %t.o | FileCheck %s -DAPI=cuda --implicit-check-not=egister --implicit-check-not=atexit
// RUN: llvm-readelf --sections %t.o | FileCheck %s --check-prefix=SECTIONS
// RUN: %no_toolkit kl-compile %s --target=gfx942 --host-only -o %t.o
// RUN: llvm-nm %t.o | FileCheck %s -DAPI=hip --implicit-check-not=egister --implicit-check-not=atexit
// RUN: llvm-readelf --sections %t.o | FileCheck %s --check-prefix=SECTIONS

// CHECK-DAG: T __device_stub__exported
// CHECK-DAG: U __[[API]]PopCallConfiguration
// CHECK-DAG: U [[API]]LaunchKernel
// CHECK-DAG: B count
// CHECK-DAG: T host
// SECTIONS: Section Headers
// SECTIONS-NOT: {{[Ff]at[Bb]in|init_array}}

gpu.module @kernels {
  memref.global @count : memref<i32> = dense<0> {kl.export}
  gpu.func @exported(%n: i32) kernel { gpu.return }
  gpu.func @internal() kernel { gpu.return }
}

func.func @host() {
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@internal<<<%config>>>() : () -> ()
  return
}
