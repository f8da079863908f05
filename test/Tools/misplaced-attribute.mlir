// RUN: %fails kl-compile %s --target=sm_90 --emit=ptx | FileCheck %s

gpu.module @kernels {
  // CHECK: misplaced-attribute.mlir:[[@LINE+1]]:3: error: {{.*}} attribute may be on an op that it is not for
  gpu.func @read(%p: !llvm.ptr) kernel {
    %value = llvm.load volatile %p {nvvm.maxnreg = 64} : !llvm.ptr -> f32
    gpu.return
  }
}
