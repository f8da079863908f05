gpu.module @kernels {
  gpu.func @padded(%a: !llvm.ptr {llvm.byval = !llvm.struct<(i32)>, llvm.align = 16},
                   %b: !llvm.ptr {llvm.byval = !llvm.struct<(i32)>, llvm.align = 32}, %c: i32) kernel {
    %first = llvm.load %a : !llvm.ptr -> i32
    %second = llvm.load %b : !llvm.ptr -> i32
    gpu.printf "%d %d %d\n", %first, %second, %c : i32, i32, i32
    gpu.return
  }
}
