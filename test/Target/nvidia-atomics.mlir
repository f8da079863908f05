// RUN: kl-compile %s --target=sm_90 --emit=ptx | FileCheck %s

gpu.module @kernels {
  // CHECK-LABEL: .entry scopes
  gpu.func @scopes(%p: !llvm.ptr, %word: i32, %real: f32) kernel {
    // CHECK: atom.sys.add.{{[su]}}32
    %a = llvm.atomicrmw add %p, %word monotonic : !llvm.ptr, i32
    // CHECK: atom.sys.add.f32
    %b = llvm.atomicrmw fadd %p, %real monotonic : !llvm.ptr, f32
    // CHECK: atom.relaxed.sys{{.*}}.cas.b32
    %c = llvm.atomicrmw umax %p, %a monotonic : !llvm.ptr, i32
    // CHECK: atom.global.add.u32
    %d = llvm.atomicrmw add %p, %c syncscope("device") monotonic : !llvm.ptr, i32
    llvm.store %d, %p : i32, !llvm.ptr
    gpu.return
  }
}
