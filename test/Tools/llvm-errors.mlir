// LLVM ends the process on most of these, and knows no source location.

// RUN: %each_fails %s kl-compile --target=sm_90 | FileCheck %s
// RUN: %each_fails %s kl-compile --target=gfx942 | FileCheck %s

gpu.module @kernels {
  gpu.func @innocent() kernel { gpu.return }
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: LLVM cannot compile this for the target
  gpu.func @quad(%x: f128, %y: f128, %out: memref<f128>) kernel {
    %r = arith.divf %x, %y : f128
    memref.store %r, %out[] : memref<f128>
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @innocent() kernel { gpu.return }
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: LLVM cannot compile this for the target: Cannot select
  gpu.func @foreign_intrinsic() kernel {
    llvm.call_intrinsic "llvm.x86.sse2.pause"() : () -> ()
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @unknown_intrinsic() kernel {
    // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: could not find LLVM intrinsic: "llvm.nope"
    llvm.call_intrinsic "llvm.nope"() : () -> ()
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @innocent() kernel { gpu.return }
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: unknown asm constraint 'Q'
  gpu.func @constraint(%v: i32) kernel {
    llvm.inline_asm has_side_effects "", "Q" %v : (i32) -> ()
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @innocent() kernel { gpu.return }
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: unsupported
  gpu.func @wide_atomic(%v: i256, %x: memref<i256>) kernel {
    %old = memref.atomic_rmw addi %v, %x[] : (i256, memref<i256>) -> i256
    gpu.return
  }
}

// -----

// CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: LLVM cannot compile this for the target
func.func @device_intrinsic() {
  llvm.call_intrinsic "llvm.nvvm.membar.gl"() : () -> ()
  return
}

// -----

// CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'llvm.reserved' is not valid LLVM IR
func.func @llvm.reserved() {
  return
}
