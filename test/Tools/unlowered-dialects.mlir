// RUN: %each_fails %s kl-compile --target=sm_90 | FileCheck %s -DCHIP=sm_90
// RUN: %each_fails %s kl-compile --target=gfx942 | FileCheck %s -DCHIP=gfx942
// RUN: %each_fails %s kl-opt --kl-lower | FileCheck %s -DCHIP=sm_90

func.func @unknown() {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: Dialect `foo' not found
  foo.bar
  return
}

// -----

func.func @misspelled() {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: custom op 'kl.synchronise' is unknown
  kl.synchronise
  return
}

// -----

func.func @linalg(%v: f32, %x: memref<4xf32>) {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'linalg.fill' op cannot be lowered for the host; convert linalg to loops
  linalg.fill ins(%v : f32) outs(%x : memref<4xf32>)
  return
}

// -----

gpu.module @kernels {
  gpu.func @linalg(%v: f32, %x: memref<4xf32>) kernel {
    // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'linalg.fill' op cannot be lowered for [[CHIP]]; convert linalg to loops
    linalg.fill ins(%v : f32) outs(%x : memref<4xf32>)
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @tensor(%i: index, %out: memref<f32>) kernel {
    // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'tensor.empty' op cannot be lowered for [[CHIP]]; bufferize tensors first
    %t = tensor.empty() : tensor<4xf32>
    %v = tensor.extract %t[%i] : tensor<4xf32>
    memref.store %v, %out[] : memref<f32>
    gpu.return
  }
}

// -----

// CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}cannot be lowered for the host; bufferize tensors first
func.func @tensor_argument(%t: tensor<4xf32>) {
  return
}
