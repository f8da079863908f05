// A graph notices a struct that changes in place, another kernel, and a zero's sign.

!pair = !llvm.struct<(i32, f64)>
!printer = !kl.kernel<(f64)>

gpu.module @kernels {
  gpu.func @show_pair(%pair: !llvm.ptr {llvm.byval = !pair}) kernel {
    %value = llvm.load %pair : !llvm.ptr -> !pair
    %first = llvm.extractvalue %value[0] : !pair
    %second = llvm.extractvalue %value[1] : !pair
    gpu.printf "%d %g\n", %first, %second : i32, f64
    gpu.return
  }
  gpu.func @left(%x: f64) kernel {
    gpu.printf "left %g\n", %x : f64
    gpu.return
  }
  gpu.func @right(%x: f64) kernel {
    gpu.printf "right %g\n", %x : f64
    gpu.return
  }
}

func.func private @by_address(%pair: !llvm.ptr, %second: f64) {
  %place = llvm.getelementptr %pair[0, 1] : (!llvm.ptr) -> !llvm.ptr, !pair
  llvm.store %second, %place : f64, !llvm.ptr
  kl.graph {
    %config = kl.configure grid(1) block(1)
    kl.launch @kernels::@show_pair<<<%config>>>(%pair) : (!llvm.ptr) -> ()
  }
  kl.synchronize
  return
}

func.func private @maybe(%has_pair: i1, %pair: !llvm.ptr) {
  kl.graph {
    scf.if %has_pair {
      %config = kl.configure grid(1) block(1)
      kl.launch @kernels::@show_pair<<<%config>>>(%pair) : (!llvm.ptr) -> ()
    }
  }
  kl.synchronize
  return
}

func.func private @through(%kernel: !printer, %x: f64) {
  kl.graph {
    %config = kl.configure grid(1) block(1)
    kl.launch %kernel<<<%config>>>(%x) : (f64) -> ()
  }
  kl.synchronize
  return
}

func.func @main() {
  %one = arith.constant 1 : i32
  %half = arith.constant 0.5 : f64
  %zero = arith.constant 0.0 : f64
  %negative = arith.constant -0.0 : f64
  %pair = llvm.alloca %one x !pair : (i32) -> !llvm.ptr
  %start = llvm.mlir.constant([7 : i32, 0.0 : f64]) : !pair
  llvm.store %start, %pair : !pair, !llvm.ptr
  call @by_address(%pair, %half) : (!llvm.ptr, f64) -> ()
  call @by_address(%pair, %half) : (!llvm.ptr, f64) -> ()
  call @by_address(%pair, %zero) : (!llvm.ptr, f64) -> ()
  // OUT: 7 0.5
  // OUT: 7 0.5
  // OUT: 7 0

  // A launch that is skipped needs no struct.
  %no = arith.constant false
  %yes = arith.constant true
  %null = llvm.mlir.zero : !llvm.ptr
  call @maybe(%no, %null) : (i1, !llvm.ptr) -> ()
  call @maybe(%yes, %pair) : (i1, !llvm.ptr) -> ()
  // OUT: 7 0

  %left = kl.kernel_ref @kernels::@left : !printer
  %right = kl.kernel_ref @kernels::@right : !printer
  call @through(%left, %zero) : (!printer, f64) -> ()
  call @through(%right, %zero) : (!printer, f64) -> ()
  call @through(%right, %negative) : (!printer, f64) -> ()
  // OUT: left 0
  // OUT: right 0
  // OUT: right -0
  return
}
