// REQUIRES: cuda

// RUN: kl-compile %s --target=sm_90 --embed=ptx -o %t.o
// RUN: clang++ %S/Inputs/throwing_handler.cpp %t.o %cudart -o %t
// RUN: %t | FileCheck %s

gpu.module @kernels {
  gpu.func @k() kernel { gpu.return }
}

func.func @launch(%blocks: index) {
  %c = kl.configure grid(%blocks) block(1)
  // CHECK: caught kl.launch|k|{{.*}}error-handler.mlir:[[@LINE+1]]:3|9|invalid configuration argument
  kl.launch @kernels::@k<<<%c>>>() : () -> ()
  return
}

func.func @require_zero(%n: index) {
  %zero = arith.constant 0 : index
  %ok = arith.cmpi eq, %n, %zero : index
  // CHECK-NEXT: caught cf.assert||{{.*}}error-handler.mlir:[[@LINE+1]]:3|710|n must be zero
  cf.assert %ok, "n must be zero"
  return
}
