// An llvm.byval struct is copied at the launch, and each thread may change its copy.

!pair = !llvm.struct<(i8, f64, array<3 x i16>)>

gpu.module @kernels {
  gpu.func @by_address(%pad: i8, %p: !llvm.ptr {llvm.byval = !pair}, %tail: i32) kernel {
    %id = gpu.thread_id x
    %step = arith.index_cast %id : index to i8
    %old = llvm.load %p : !llvm.ptr -> i8
    %new = arith.addi %old, %step : i8
    llvm.store %new, %p : i8, !llvm.ptr
    gpu.barrier
    %s = llvm.load %p : !llvm.ptr -> !pair
    func.call @show(%s, %tail) : (!pair, i32) -> ()
    gpu.return
  }
  gpu.func @by_value(%pad: i8, %s: !pair, %tail: i32) kernel {
    func.call @show(%s, %tail) : (!pair, i32) -> ()
    gpu.return
  }
  func.func @show(%s: !pair, %tail: i32) {
    %a = llvm.extractvalue %s[0] : !pair
    %b = llvm.extractvalue %s[1] : !pair
    %c = llvm.extractvalue %s[2, 2] : !pair
    %a32 = arith.extsi %a : i8 to i32
    %c32 = arith.extsi %c : i16 to i32
    gpu.printf "%d %g %d %d\n", %a32, %b, %c32, %tail : i32, f64, i32, i32
    return
  }
}

func.func @main() {
  %one = arith.constant 1 : i32
  %a = arith.constant 20 : i8
  %b = arith.constant 2.5 : f64
  %c = arith.constant -300 : i16
  %zero = llvm.mlir.zero : !pair
  %with_a = llvm.insertvalue %a, %zero[0] : !pair
  %with_b = llvm.insertvalue %b, %with_a[1] : !pair
  %s = llvm.insertvalue %c, %with_b[2, 2] : !pair
  %p = llvm.alloca %one x !pair : (i32) -> !llvm.ptr
  llvm.store %s, %p : !pair, !llvm.ptr
  %two_threads = kl.configure grid(1) block(2)
  kl.launch @kernels::@by_address<<<%two_threads>>>(%a, %p, %one) : (i8, !llvm.ptr, i32) -> ()
  llvm.store %zero, %p : !pair, !llvm.ptr
  kl.synchronize
  vector.print str "by value\n"
  %one_thread = kl.configure grid(1) block(1)
  kl.launch @kernels::@by_value<<<%one_thread>>>(%a, %s, %one) : (i8, !pair, i32) -> ()
  kl.synchronize
  return
}
// OUT-ANY: 20 2.5 -300 1
// OUT-ANY: 21 2.5 -300 1
// OUT: by value
// OUT: 20 2.5 -300 1
