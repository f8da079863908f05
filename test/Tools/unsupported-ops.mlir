// RUN: %each_fails %s kl-compile --target=sm_90 | FileCheck %s -DCHIP=sm_90
// RUN: %each_fails %s kl-compile --target=gfx942 | FileCheck %s -DCHIP=gfx942
// RUN: %each_fails %s kl-opt --kl-lower | FileCheck %s -DCHIP=sm_90

// CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: the binary has no object that [[CHIP]] can run
gpu.binary @ready [#gpu.object<#nvvm.target<chip = "sm_100">, "">]
func.func @launches(%n: index) {
  gpu.launch_func @ready::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n)
  return
}

// -----

gpu.module @kernels {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'arith.constant' op is not supported in a gpu.module
  %c = arith.constant 1 : i32
}

// -----

gpu.module @kernels {
  gpu.func @open_shared(%n: index) kernel {
    // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'memref.alloc' op needs a static shape {{.*}}; see gpu.dynamic_shared_memory
    %x = memref.alloc(%n) : memref<?xf32, 3>
    gpu.return
  }
}

// -----

// CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: the name "exit" is taken by a function that lowered code calls
memref.global @exit : memref<f32> = dense<0.0>
func.func @waits() {
  kl.synchronize
  return
}

// -----

func.func @too_many_threads() {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: block x is 2048, above the limit of 1024 on [[CHIP]]
  %c = kl.configure grid(1) block(2048)
  return
}
