// Copies in each direction, of whole buffers and of rows at an offset.

!row = memref<4xi32, strided<[1], offset: ?>>

// The element at row r and column c is 10 * r + c.
memref.global "private" constant @table : memref<3x4xi32> =
    dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>

func.func @copy_row(%to: memref<?x4xi32>, %i: index, %from: memref<?x4xi32>, %j: index) {
  %target = memref.subview %to[%i, 0] [1, 4] [1, 1] : memref<?x4xi32> to !row
  %source = memref.subview %from[%j, 0] [1, 4] [1, 1] : memref<?x4xi32> to !row
  kl.memcpy %target, %source : !row, !row
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %table = memref.get_global @table : memref<3x4xi32>
  %a = kl.alloc(%c3) : memref<?x4xi32>
  %b = kl.alloc(%c3) : memref<?x4xi32>
  %host = memref.alloca() : memref<3x4xi32>
  kl.memcpy %a, %table : memref<?x4xi32>, memref<3x4xi32>
  kl.memcpy %b, %a : memref<?x4xi32>, memref<?x4xi32>
  call @copy_row(%b, %c1, %a, %c2) : (memref<?x4xi32>, index, memref<?x4xi32>, index) -> ()
  call @copy_row(%b, %c2, %a, %c0) : (memref<?x4xi32>, index, memref<?x4xi32>, index) -> ()
  kl.memcpy %host, %b : memref<3x4xi32>, memref<?x4xi32>
  kl.free %a : memref<?x4xi32>
  kl.free %b : memref<?x4xi32>
  kl.synchronize
  %all = vector.transfer_read %host[%c0, %c0], %zero : memref<3x4xi32>, vector<3x4xi32>
  vector.print %all : vector<3x4xi32>
  return
}
// OUT: ( ( 0, 1, 2, 3 ), ( 20, 21, 22, 23 ), ( 0, 1, 2, 3 ) )
