// A buffer with no elements can be allocated, filled, copied and freed.

func.func @use(%size: index) {
  %zero = arith.constant 0.0 : f32
  %half = arith.constant 0.5 : f32
  %device = kl.alloc(%size) : memref<?xf32>
  %host = memref.alloc(%size) : memref<?xf32>
  kl.memset %device, %zero : memref<?xf32>, f32
  kl.memset %device, %half : memref<?xf32>, f32
  kl.memcpy %host, %device : memref<?xf32>, memref<?xf32>
  kl.free %device : memref<?xf32>
  %status = kl.synchronize -> i32
  vector.print %status : i32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  call @use(%c0) : (index) -> ()
  return
}
// OUT: 0
