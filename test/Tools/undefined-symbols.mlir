// RUN: %each_fails %s kl-compile --target=sm_90 | FileCheck %s
// RUN: %each_fails %s kl-compile --target=gfx942 | FileCheck %s
// RUN: %each_fails %s kl-opt --kl-lower | FileCheck %s

gpu.module @kernels {
  func.func private @nowhere()
  gpu.func @function() kernel {
    // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: device code uses 'nowhere', which nothing defines
    func.call @nowhere() : () -> ()
    gpu.return
  }
}

// -----

gpu.module @kernels {
  memref.global @nowhere : memref<f32>
  gpu.func @variable(%v: f32) kernel {
    // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: device code uses 'nowhere', which nothing defines
    %x = memref.get_global @nowhere : memref<f32>
    memref.store %v, %x[] : memref<f32>
    gpu.return
  }
}

// -----

func.func @on_host() { return }
gpu.module @kernels {
  gpu.func @host_function() kernel {
    // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'func.call' op 'on_host' does not reference a valid function
    func.call @on_host() : () -> ()
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @k() kernel { gpu.return }
}
func.func @no_module_name(%c: !kl.config) {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'kl.launch' op refers to @k, which is not defined
  kl.launch @k<<<%c>>>() : () -> ()
  return
}
