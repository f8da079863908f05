// REQUIRES: cuda, no-gpu

// RUN: kl-compile %s --target=sm_90 -o %t.o
// RUN: clang %t.o %cudart -o %t
// RUN: %fails %t | FileCheck %s
// RUN: %fails kl-run %s --device=gpu | FileCheck %s

gpu.module @kernels {
  gpu.func @"add-one"() kernel { gpu.return }
}

func.func @main() {
  %c = kl.configure grid(1) block(1)
  // CHECK: no-driver.mlir:[[@LINE+1]]:3: error: kl.launch of 'add-one' failed: no GPU driver was found
  kl.launch @kernels::@"add-one"<<<%c>>>() : () -> ()
  return
}
