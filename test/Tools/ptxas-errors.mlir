// REQUIRES: cuda

// RUN: %fails kl-compile %s --target=sm_90 -o %t.o | FileCheck %s

gpu.module @kernels {
  gpu.func @innocent() kernel { gpu.return }

  // CHECK: ptxas-errors.mlir:[[@LINE+2]]:3: error: ptxas failed
  // CHECK-NEXT: Not a name of any known instruction: 'bogus'
  gpu.func @guilty() kernel {
    llvm.inline_asm has_side_effects "bogus;", "" : () -> ()
    gpu.return
  }
}
