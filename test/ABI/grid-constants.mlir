// A struct that a kernel only reads stays in parameter memory, even when indexed at run time.

// RUN: kl-compile %s --target=sm_90 --emit=device-llvm | FileCheck %s --check-prefix=IR
// RUN: kl-compile %s --target=sm_90 --emit=ptx -o %t.ptx
// RUN: sed -n '/.entry reads(/,/^}/p' %t.ptx | FileCheck %s --check-prefix=IN-PLACE --implicit-check-not=local_depot
// RUN: sed -n '/.entry lends(/,/^}/p' %t.ptx | FileCheck %s --check-prefix=LENT --implicit-check-not=local_depot
// RUN: sed -n '/.entry writes(/,/^}/p' %t.ptx | FileCheck %s --check-prefix=COPIED
// IR-DAG: @reads({{[^%]*}}"nvvm.grid_constant"
// IR-DAG: @lends({{[^%]*}}"nvvm.grid_constant"
// IN-PLACE: ld.param
// LENT: cvta.param
// COPIED: local_depot

!table = !llvm.array<64 x i32>

gpu.module @kernels {
  gpu.func @reads(%table: !llvm.ptr {llvm.byval = !table}, %i: i32, %out: !llvm.ptr) kernel {
    %at = llvm.getelementptr %table[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    %value = llvm.load %at : !llvm.ptr -> i32
    llvm.store %value, %out : i32, !llvm.ptr
    gpu.return
  }
  // The address escapes, so only the promise makes it a constant.
  gpu.func @lends(%table: !llvm.ptr {llvm.byval = !table, llvm.readonly}, %out: !llvm.ptr) kernel {
    llvm.store %table, %out : !llvm.ptr, !llvm.ptr
    gpu.return
  }
  gpu.func @writes(%table: !llvm.ptr {llvm.byval = !table}, %i: i32, %j: i32, %out: !llvm.ptr) kernel {
    %to = llvm.getelementptr %table[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    %from = llvm.getelementptr %table[%j] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    llvm.store %i, %to : i32, !llvm.ptr
    %value = llvm.load %from : !llvm.ptr -> i32
    llvm.store %value, %out : i32, !llvm.ptr
    gpu.return
  }
}
