// RUN: %each_fails %s kl-compile --target=sm_90 | FileCheck %s -DCHIP=sm_90
// RUN: %each_fails %s kl-compile --target=gfx942 | FileCheck %s -DCHIP=gfx942

gpu.module @kernels {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: kernel 'tensor': argument 0 is 'tensor<4xf32>', which cannot be passed to a kernel
  gpu.func @tensor(%x: tensor<4xf32>) kernel { gpu.return }
}

// -----

gpu.module @kernels {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: kernel 'unranked': argument 0 is 'memref<*xf32, 3>', but the host cannot pass workgroup or private memory
  gpu.func @unranked(%x: memref<*xf32, 3>) kernel { gpu.return }
}

// -----

gpu.module @kernels {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: kernel 'scalable': argument 0 is 'vector<[4]xf32>', which cannot be passed to a kernel
  gpu.func @scalable(%x: vector<[4]xf32>) kernel { gpu.return }
}

// -----

gpu.module @kernels {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: kernel 'stream': argument 0 is '!kl.stream', which cannot be passed to a kernel
  gpu.func @stream(%x: !kl.stream) kernel { gpu.return }
}

// -----

gpu.module @kernels {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: argument 0 is 'tf32', which cannot be lowered
  gpu.func @no_lowering(%x: tf32) kernel { gpu.return }
}

// -----

gpu.module @kernels {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: kernel 'no_bits': argument 0 is 'i0', which cannot be passed to a kernel
  gpu.func @no_bits(%x: i0) kernel { gpu.return }
}
