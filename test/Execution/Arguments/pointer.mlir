// A plain pointer reaches a gpu.func and an llvm.func.

// The element at row r and column c is 10 * r + c.
memref.global "private" constant @table : memref<3x4xi32> =
    dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>

gpu.module @kernels {
  llvm.func @negate(%p: !llvm.ptr, %at: i32) attributes {gpu.kernel} {
    %address = llvm.getelementptr %p[%at] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    %zero = llvm.mlir.zero : i32
    %old = llvm.load %address : !llvm.ptr -> i32
    %new = llvm.sub %zero, %old : i32
    llvm.store %new, %address : i32, !llvm.ptr
    llvm.return
  }
  gpu.func @show(%at: i32, %p: !llvm.ptr) kernel {
    %address = llvm.getelementptr %p[%at] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    %value = llvm.load %address : !llvm.ptr -> i32
    gpu.printf "%d\n", %value : i32
    gpu.return
  }
}

func.func @main() {
  %host = memref.get_global @table : memref<3x4xi32>
  %table = kl.alloc() : memref<3x4xi32>
  kl.memcpy %table, %host : memref<3x4xi32>, memref<3x4xi32>
  %config = kl.configure grid(1) block(1)
  %at = arith.constant 6 : i32
  %index = memref.extract_aligned_pointer_as_index %table : memref<3x4xi32> -> index
  %bits = arith.index_cast %index : index to i64
  %p = llvm.inttoptr %bits : i64 to !llvm.ptr
  kl.launch @kernels::@negate<<<%config>>>(%p, %at) : (!llvm.ptr, i32) -> ()
  kl.launch @kernels::@show<<<%config>>>(%at, %p) : (i32, !llvm.ptr) -> ()
  kl.synchronize
  return
}
// OUT: -12
