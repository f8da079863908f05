// A stub that nobody asked for must not replace a function of the C library, which
// the vendor's runtime calls.

// RUN: kl-compile %s --target=sm_90 --embed=ptx -o %t.o
// RUN: llvm-nm --extern-only --defined-only %t.o \
// RUN:   | FileCheck %s --implicit-check-not="T {{exp|poll|random|select|sleep|time|wait|write}}"
// CHECK: T saxpy

gpu.module @kernels {
  gpu.func @saxpy() kernel { gpu.return }
  gpu.func @exp() kernel { gpu.return }
  gpu.func @poll() kernel { gpu.return }
  gpu.func @random() kernel { gpu.return }
  gpu.func @select() kernel { gpu.return }
  gpu.func @sleep() kernel { gpu.return }
  gpu.func @time() kernel { gpu.return }
  gpu.func @wait() kernel { gpu.return }
  gpu.func @write() kernel { gpu.return }
}
