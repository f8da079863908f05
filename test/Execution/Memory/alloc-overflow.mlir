// The byte count wraps to 8 in 64 bits, which must not give a tiny buffer.

func.func @allocate(%size: index) -> memref<?xf64> {
  %buffer = kl.alloc(%size) : memref<?xf64>
  return %buffer : memref<?xf64>
}

func.func @main() {
  %size = arith.constant 0x2000000000000001 : index
  %buffer = call @allocate(%size) : (index) -> memref<?xf64>
  vector.print str "allocated\n"
  return
}
// FAILS: kl.alloc failed
