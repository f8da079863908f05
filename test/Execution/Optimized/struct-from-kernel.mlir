// A launch copies its struct at once, so it must wait for the kernel that writes it.

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @set(%cell: memref<i64>) kernel {
      %seven = arith.constant 7 : i64
      memref.store %seven, %cell[] : memref<i64>
      gpu.return
    }
    gpu.func @show(%struct: !llvm.ptr {llvm.byval = !llvm.struct<(i64)>}) kernel {
      %value = llvm.load %struct : !llvm.ptr -> i64
      gpu.printf "%lld\n", %value : i64
      gpu.return
    }
  }

  func.func @main() {
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0 : i64
    %cell = gpu.alloc host_shared () : memref<i64>
    memref.store %zero, %cell[] : memref<i64>
    %at = memref.extract_aligned_pointer_as_index %cell : memref<i64> -> index
    %bits = arith.index_cast %at : index to i64
    %struct = llvm.inttoptr %bits : i64 to !llvm.ptr
    gpu.launch_func @kernels::@set blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%cell : memref<i64>)
    gpu.launch_func @kernels::@show blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%struct : !llvm.ptr)
    return
  }
}
// OUT: 7
