// 16 KB of parameters is more than old versions of PTX allow.

!table = !llvm.array<4000 x i32>

gpu.module @kernels {
  gpu.func @look_up(%table: !llvm.ptr {llvm.byval = !table}, %at: i32) kernel {
    %address = llvm.getelementptr %table[%at] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    %value = llvm.load %address : !llvm.ptr -> i32
    gpu.printf "%d\n", %value : i32
    gpu.return
  }
}

func.func @main() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %last = arith.constant 3999 : i32
  %count = arith.constant 4000 : i32
  %table = llvm.alloca %c1 x !table : (i32) -> !llvm.ptr
  scf.for %i = %c0 to %count step %c1 : i32 {
    %address = llvm.getelementptr %table[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    %square = arith.muli %i, %i : i32
    llvm.store %square, %address : i32, !llvm.ptr
  }
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@look_up<<<%config>>>(%table, %last) : (!llvm.ptr, i32) -> ()
  kl.synchronize
  return
}
// OUT: 15992001
