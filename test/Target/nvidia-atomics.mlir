// RUN: kl-compile %s --target=sm_90 --emit=ptx | FileCheck %s
// RUN: %if cuda %{ kl-compile %s --target=sm_90 -o %t.o %}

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

  // CHECK-LABEL: .entry orderings
  gpu.func @orderings(%p: !llvm.ptr, %word: i32) kernel {
    // CHECK: fence.sc.gpu
    // CHECK-NEXT: atom.global.exch
    // CHECK-NEXT: fence.{{acq_rel|acquire}}.gpu
    %a = llvm.atomicrmw xchg %p, %word syncscope("device") seq_cst : !llvm.ptr, i32
    // CHECK-NOT: fence
    %b = llvm.atomicrmw add %p, %a syncscope("singlethread") acq_rel : !llvm.ptr, i32
    gpu.return
  }

  // CHECK-LABEL: .entry on_the_stack
  // CHECK-NOT: atom
  gpu.func @on_the_stack(%out: memref<f32>, %i: index, %j: i64, %real: f32) kernel {
    %cells = memref.alloca() : memref<8xf32>
    memref.store %real, %cells[%i] : memref<8xf32>
    %k = arith.index_cast %j : i64 to index
    %a = memref.atomic_rmw mulf %real, %cells[%k] : (f32, memref<8xf32>) -> f32
    %c8 = arith.constant 8 : i32
    %more = llvm.alloca %c8 x f32 : (i32) -> !llvm.ptr
    llvm.store %real, %more : f32, !llvm.ptr
    %p = llvm.getelementptr %more[%j] : (!llvm.ptr, i64) -> !llvm.ptr, f32
    %b = llvm.atomicrmw fadd %p, %a acq_rel : !llvm.ptr, f32
    %sum = arith.addf %a, %b : f32
    memref.store %sum, %out[] : memref<f32>
    gpu.return
  }

  // CHECK-LABEL: .entry wide
  // CHECK: atom{{.*}}.b128
  gpu.func @wide(%p: !llvm.ptr, %value: i128) kernel {
    %old = llvm.atomicrmw xchg %p, %value syncscope("device") monotonic {alignment = 16 : i64} : !llvm.ptr, i128
    gpu.return
  }
}
