// Equal byte counts do not excuse shapes that differ.

func.func @main() {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %a = kl.alloc(%c2, %c3) : memref<?x?xf32>
  %b = kl.alloc(%c3, %c2) : memref<?x?xf32>
  call @copy(%a, %b) : (memref<?x?xf32>, memref<?x?xf32>) -> ()
  vector.print str "copied\n"
  return
}

func.func @copy(%a: memref<?x?xf32>, %b: memref<?x?xf32>) {
  kl.memcpy %a, %b : memref<?x?xf32>, memref<?x?xf32>
  return
}
// FAILS: the buffers differ in size
