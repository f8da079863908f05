// Only public functions and the weak handler leave an object, so two objects
// may use the same names for everything else.

// RUN: kl-compile %s --target=sm_90 --embed=ptx -o %t.first.o
// RUN: sed s/@first/@second/ %s | kl-compile - --target=sm_90 --embed=ptx -o %t.second.o
// RUN: ld.lld -shared %t.first.o %t.second.o -o %t.so
// RUN: llvm-nm --extern-only --defined-only %t.so | FileCheck %s --implicit-check-not={{.}}

// CHECK: {{.*}} T first
// CHECK: {{.*}} W kl_on_error
// CHECK: {{.*}} T second

gpu.module @kernels {
  gpu.func @k() kernel { gpu.return }
}

func.func private @helper() {
  %c = kl.configure grid(1) block(1)
  kl.launch @kernels::@k<<<%c>>>() : () -> ()
  return
}

func.func @first() {
  call @helper() : () -> ()
  return
}
