// RUN: %fails kl-compile %s --target=sm_90a --emit=ptx | FileCheck %s

gpu.module @kernels {
  gpu.func @halves() kernel {
    // CHECK: accumulators.mlir:[[@LINE+1]]:13: error: {{.*}} f32 or i32, got 'vector<64x64xf16>'
    %sums = nvgpu.warpgroup.mma.init.accumulator -> <fragmented = vector<64x64xf16>>
    gpu.return
  }
}
