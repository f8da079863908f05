// RUN: %each_fails %s kl-compile --target=sm_90 | FileCheck %s

gpu.module @kernels {
  gpu.func @callee() kernel { gpu.return }
  gpu.func @caller() kernel {
    // CHECK: <stdin>:[[@LINE+2]]:{{[0-9]+}}: error: a kernel cannot be called without a configuration; launch it from the host with kl.launch
    // CHECK: note: kernel 'callee' is defined here
    func.call @callee() : () -> ()
    gpu.return
  }
}

// -----

gpu.module @kernels {
  llvm.func @callee() attributes {gpu.kernel} { llvm.return }
  gpu.func @caller() kernel {
    // CHECK: <stdin>:[[@LINE+2]]:{{[0-9]+}}: error: a kernel cannot be called without a configuration; launch it from the host with kl.launch
    // CHECK: note: kernel 'callee' is defined here
    llvm.call @callee() : () -> ()
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @callee() kernel { gpu.return }
}
func.func @caller() {
  // CHECK: <stdin>:[[@LINE+2]]:{{[0-9]+}}: error: a kernel cannot be called without a configuration; launch it from the host with kl.launch
  // CHECK: note: kernel 'callee' is defined here
  func.call @callee() : () -> ()
  return
}
