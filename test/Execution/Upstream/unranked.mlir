// Unranked memrefs of several ranks and layouts reach a kernel, and are copied in one.

!any = memref<*xi32>
!strided = memref<?x?xi32, strided<[?, ?], offset: ?>>

gpu.module @kernels {
  gpu.func @describe(%before: i8, %x: !any, %after: i8) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rank = memref.rank %x : !any
    %elements = scf.for %d = %c0 to %rank step %c1 iter_args(%product = %c1) -> index {
      %size = memref.dim %x, %d : !any
      %more = arith.muli %product, %size : index
      scf.yield %more : index
    }
    %sum = arith.addi %before, %after : i8
    %wide = arith.extui %sum : i8 to i32
    gpu.printf "rank %lld, %lld elements, %d\n", %rank, %elements, %wide : index, index, i32
    gpu.return
  }

  gpu.func @last(%x: !any) kernel {
    %c1 = arith.constant 1 : index
    %ranked = memref.cast %x : !any to !strided
    %value = memref.load %ranked[%c1, %c1] : !strided
    gpu.printf "%d\n", %value : i32
    gpu.return
  }

  gpu.func @copy(%from: !any, %to: !any) kernel {
    memref.copy %from, %to : !any to !any
    gpu.return
  }
}

func.func private @describe(%x: !any) {
  %c1 = arith.constant 1 : index
  %three = arith.constant 3 : i8
  %four = arith.constant 4 : i8
  gpu.launch_func @kernels::@describe blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%three : i8, %x : !any, %four : i8)
  return
}

memref.global "private" constant @table : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %scalar = gpu.alloc() : memref<i32>
  %any_scalar = memref.cast %scalar : memref<i32> to !any
  call @describe(%any_scalar) : (!any) -> ()
  // OUT: rank 0, 1 elements, 7
  %deep = gpu.alloc() : memref<2x1x3x1x5x1xi32>
  %any_deep = memref.cast %deep : memref<2x1x3x1x5x1xi32> to !any
  call @describe(%any_deep) : (!any) -> ()
  // OUT: rank 6, 30 elements, 7

  %table = memref.get_global @table : memref<3x4xi32>
  %matrix = gpu.alloc() : memref<3x4xi32>
  gpu.memcpy %matrix, %table : memref<3x4xi32>, memref<3x4xi32>
  %view = memref.subview %matrix[1, 1] [2, 2] [1, 2] : memref<3x4xi32> to memref<2x2xi32, strided<[4, 2], offset: 5>>
  %any_view = memref.cast %view : memref<2x2xi32, strided<[4, 2], offset: 5>> to !any
  gpu.launch_func @kernels::@last blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%any_view : !any)
  // OUT: 23

  %packed = gpu.alloc() : memref<2x2xi32>
  %any_packed = memref.cast %packed : memref<2x2xi32> to !any
  gpu.launch_func @kernels::@copy blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%any_view : !any, %any_packed : !any)
  %host = memref.alloca() : memref<2x2xi32>
  gpu.memcpy %host, %packed : memref<2x2xi32>, memref<2x2xi32>
  %copied = vector.load %host[%c0, %c0] : memref<2x2xi32>, vector<2x2xi32>
  vector.print %copied : vector<2x2xi32>
  // OUT: ( ( 11, 13 ), ( 21, 23 ) )
  return
}
