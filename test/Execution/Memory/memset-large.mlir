// A fill whose value and strides are known only at run time, over many blocks.

!view = memref<?xi32, strided<[?], offset: ?>>

func.func @fill(%view: !view, %value: i32) {
  kl.memset %view, %value : !view, i32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %third = arith.constant 100003 : index
  %size = arith.muli %third, %c3 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %thousand = arith.constant 1000 : i32
  %buffer = kl.alloc(%size) : memref<?xi32>
  %host = memref.alloc(%size) : memref<?xi32>
  %every_third = memref.subview %buffer[%c1] [%third] [%c3] : memref<?xi32> to !view
  kl.memset %buffer, %one : memref<?xi32>, i32
  call @fill(%every_third, %thousand) : (!view, i32) -> ()
  kl.memcpy %host, %buffer : memref<?xi32>, memref<?xi32>
  kl.synchronize
  scf.for %start = %c0 to %c3 step %c1 {
    %total = scf.for %i = %start to %size step %c3 iter_args(%sum = %zero) -> i32 {
      %value = memref.load %host[%i] : memref<?xi32>
      %next = arith.addi %sum, %value : i32
      scf.yield %next : i32
    }
    vector.print %total : i32
  }
  return
}
// OUT: 100003
// OUT: 100003000
// OUT: 100003
