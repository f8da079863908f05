gpu.module @kernels {
  gpu.func @axpy(%a: f32, %x: !llvm.ptr, %y: !llvm.ptr, %out: !llvm.ptr, %n: i64) kernel {
    %id = gpu.global_id x
    %i = arith.index_cast %id : index to i64
    %inside = arith.cmpi ult, %i, %n : i64
    scf.if %inside {
      %x_at = llvm.getelementptr %x[%i] : (!llvm.ptr, i64) -> !llvm.ptr, f32
      %y_at = llvm.getelementptr %y[%i] : (!llvm.ptr, i64) -> !llvm.ptr, f32
      %out_at = llvm.getelementptr %out[%i] : (!llvm.ptr, i64) -> !llvm.ptr, f32
      %xi = llvm.load %x_at : !llvm.ptr -> f32
      %yi = llvm.load %y_at : !llvm.ptr -> f32
      %scaled = arith.mulf %a, %xi : f32
      %sum = arith.addf %scaled, %yi : f32
      llvm.store %sum, %out_at : f32, !llvm.ptr
    }
    gpu.return
  }
}
