// An llvm.func kernel takes a memref as upstream lowered it: a whole descriptor,
// or a bare pointer.

!view = memref<2x2xi32, strided<[4, 2], offset: 5>>

// The element at row r and column c is 10 * r + c.
memref.global "private" constant @table : memref<3x4xi32> =
    dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>

gpu.module @kernels {
  llvm.func @descriptor(%allocated: !llvm.ptr, %aligned: !llvm.ptr, %offset: i64, %rows: i64,
      %columns: i64, %row_stride: i64, %column_stride: i64, %tail: i32) attributes {gpu.kernel} {
    %address = llvm.getelementptr %aligned[%offset] : (!llvm.ptr, i64) -> !llvm.ptr, i32
    %first = llvm.load %address : !llvm.ptr -> i32
    gpu.printf "%d, %lldx%lld, strides %lld %lld, %d\n", %first, %rows, %columns, %row_stride, %column_stride, %tail
        : i32, i64, i64, i64, i64, i32
    llvm.return
  }
  llvm.func @bare(%p: !llvm.ptr, %at: i32) attributes {gpu.kernel} {
    %address = llvm.getelementptr %p[%at] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    %value = llvm.load %address : !llvm.ptr -> i32
    gpu.printf "%d\n", %value : i32
    llvm.return
  }
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : i32
  %host = memref.get_global @table : memref<3x4xi32>
  %table = kl.alloc() : memref<3x4xi32>
  kl.memcpy %table, %host : memref<3x4xi32>, memref<3x4xi32>
  %view = memref.subview %table[1, 1] [2, 2] [1, 2] : memref<3x4xi32> to !view
  gpu.launch_func @kernels::@descriptor blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%view : !view, %c9 : i32)
  gpu.launch_func @kernels::@bare blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%table : memref<3x4xi32>, %c9 : i32)
  kl.synchronize
  return
}
// OUT: 11, 2x2, strides 4 2, 9
// OUT: 21
