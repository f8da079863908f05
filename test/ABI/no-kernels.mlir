// A module with no kernels registers nothing, so it links without a runtime.

// RUN: kl-compile %s --target=sm_90 -o %t.o && clang %t.o -o %t && %t | FileCheck %s
// RUN: kl-compile %s --target=gfx942 -o %t.o && clang %t.o -o %t && %t | FileCheck %s
// CHECK: only the host

gpu.module @empty {}

gpu.module @unused {
  func.func private @helper() { return }
  func.func private @theirs() attributes {gpu.kernel}
}

func.func @main() {
  vector.print str "only the host\n"
  return
}
