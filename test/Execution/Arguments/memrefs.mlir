// Sizes, offsets and strides reach the kernel, whether they are static or dynamic.

!any = memref<?x?xi32, strided<[?, ?], offset: ?>>
!fixed = memref<2x2xi32, strided<[4, 2], offset: 5>>
!rows = memref<?x4xi32, strided<[4, 1], offset: ?>>
!element = memref<i32, strided<[], offset: ?>>

// The element at row r and column c is 10 * r + c.
memref.global "private" constant @table : memref<3x4xi32> =
    dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>

gpu.module @kernels {
  func.func @show(%m: !any) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rows = memref.dim %m, %c0 : !any
    %columns = memref.dim %m, %c1 : !any
    %r = arith.subi %rows, %c1 : index
    %c = arith.subi %columns, %c1 : index
    %first = memref.load %m[%c0, %c0] : !any
    %below = memref.load %m[%c1, %c0] : !any
    %last = memref.load %m[%r, %c] : !any
    gpu.printf "%lldx%lld: %d %d %d\n", %rows, %columns, %first, %below, %last : index, index, i32, i32, i32
    return
  }
  gpu.func @static(%m: memref<3x4xi32>) kernel {
    %any = memref.cast %m : memref<3x4xi32> to !any
    func.call @show(%any) : (!any) -> ()
    gpu.return
  }
  gpu.func @dynamic(%m: memref<?x?xi32>) kernel {
    %any = memref.cast %m : memref<?x?xi32> to !any
    func.call @show(%any) : (!any) -> ()
    gpu.return
  }
  gpu.func @mixed(%m: memref<3x?xi32>) kernel {
    %any = memref.cast %m : memref<3x?xi32> to !any
    func.call @show(%any) : (!any) -> ()
    gpu.return
  }
  gpu.func @fixed(%m: !fixed) kernel {
    %any = memref.cast %m : !fixed to !any
    func.call @show(%any) : (!any) -> ()
    gpu.return
  }
  gpu.func @rows(%m: !rows) kernel {
    %any = memref.cast %m : !rows to !any
    func.call @show(%any) : (!any) -> ()
    gpu.return
  }
  gpu.func @any(%m: !any) kernel {
    func.call @show(%m) : (!any) -> ()
    gpu.return
  }
  gpu.func @element(%m: !element) kernel {
    %value = memref.load %m[] : !element
    gpu.printf "%d\n", %value : i32
    gpu.return
  }
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %host = memref.get_global @table : memref<3x4xi32>
  %table = kl.alloc() : memref<3x4xi32>
  kl.memcpy %table, %host : memref<3x4xi32>, memref<3x4xi32>
  %config = kl.configure grid(1) block(1)

  %dynamic = memref.cast %table : memref<3x4xi32> to memref<?x?xi32>
  %mixed = memref.cast %table : memref<3x4xi32> to memref<3x?xi32>
  kl.launch @kernels::@static<<<%config>>>(%table) : (memref<3x4xi32>) -> ()
  kl.synchronize
  kl.launch @kernels::@dynamic<<<%config>>>(%dynamic) : (memref<?x?xi32>) -> ()
  kl.synchronize
  kl.launch @kernels::@mixed<<<%config>>>(%mixed) : (memref<3x?xi32>) -> ()
  kl.synchronize
  // OUT: 3x4: 0 10 23
  // OUT: 3x4: 0 10 23
  // OUT: 3x4: 0 10 23

  %fixed = memref.subview %table[1, 1] [2, 2] [1, 2] : memref<3x4xi32> to !fixed
  kl.launch @kernels::@fixed<<<%config>>>(%fixed) : (!fixed) -> ()
  kl.synchronize
  // OUT: 2x2: 11 21 23

  %rows = memref.subview %table[%c1, 0] [%c2, 4] [1, 1] : memref<3x4xi32> to !rows
  kl.launch @kernels::@rows<<<%config>>>(%rows) : (!rows) -> ()
  kl.synchronize
  // OUT: 2x4: 10 20 23

  %fixed_any = memref.cast %fixed : !fixed to !any
  %transposed = memref.transpose %fixed_any (i, j) -> (j, i) : !any to !any
  kl.launch @kernels::@any<<<%config>>>(%transposed) : (!any) -> ()
  kl.synchronize
  // OUT: 2x2: 11 13 23

  %reversed = memref.reinterpret_cast %table to offset: [11], sizes: [3, 4], strides: [-4, -1]
      : memref<3x4xi32> to memref<3x4xi32, strided<[-4, -1], offset: 11>>
  %reversed_any = memref.cast %reversed : memref<3x4xi32, strided<[-4, -1], offset: 11>> to !any
  kl.launch @kernels::@any<<<%config>>>(%reversed_any) : (!any) -> ()
  kl.synchronize
  // OUT: 3x4: 23 13 0

  %element = memref.subview %table[%c2, %c1] [1, 1] [1, 1] : memref<3x4xi32> to !element
  kl.launch @kernels::@element<<<%config>>>(%element) : (!element) -> ()
  kl.synchronize
  // OUT: 21
  return
}
