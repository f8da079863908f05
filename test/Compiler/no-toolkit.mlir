// RUN: %no_toolkit kl-compile %S/../Inputs/program.mlir --target=sm_90 -o %t.o
// RUN: llvm-strings %t.o | FileCheck %s --check-prefix=PTX
// PTX: .entry scale(

// RUN: %fails %no_toolkit kl-compile %s --target=sm_90 --embed=binary -o %t.o | FileCheck %s --check-prefix=PTXAS
// PTXAS: error: binaries need ptxas, which was not found; install the CUDA toolkit

// RUN: %fails %no_toolkit kl-compile %s --target=sm_90 -o %t.o | FileCheck %s --check-prefix=CUDA
// RUN: %fails %no_toolkit kl-compile %s --target=gfx942 -o %t.o | FileCheck %s --check-prefix=ROCM

// RUN: %if cuda %{ kl-compile %s --target=sm_90 --emit=device-llvm | not grep 'declare.*__nv_' %}
// RUN: %if rocm-device-libs %{ kl-compile %s --target=gfx942 -o %t.o %}

gpu.module @kernels {
  gpu.func @k(%v: f32, %out: memref<f32>) kernel {
    // CUDA: :[[@LINE+2]]:10: error: this needs __nv_tanhf from libdevice {{.*}}set CUDA_ROOT
    // ROCM: :[[@LINE+1]]:10: error: this needs __ocml_tanh_f32 from ROCm's device libraries {{.*}}set ROCM_PATH
    %r = math.tanh %v : f32
    memref.store %r, %out[] : memref<f32>
    gpu.return
  }
}
