// A matmul with no `kl` in it, checked against the host. Upstream's passes map
// it to the GPU, and KernelLaunch takes their output as it is; see demo.sh.

func.func @matmul(%a: memref<96x80xf32>, %b: memref<80x112xf32>, %c: memref<96x112xf32>) {
  linalg.matmul ins(%a, %b : memref<96x80xf32>, memref<80x112xf32>)
                outs(%c : memref<96x112xf32>)
  return
}

// Small integers, whose products and sums are exact in any order.
func.func private @fill(%matrix: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %matrix, %c0 : memref<?x?xf32>
  %columns = memref.dim %matrix, %c1 : memref<?x?xf32>
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %small = affine.apply affine_map<(i, j) -> ((i * 7 + j * 13) mod 23 - 11)>(%i, %j)
      %number = arith.index_cast %small : index to i32
      %v = arith.sitofp %number : i32 to f32
      memref.store %v, %matrix[%i, %j] : memref<?x?xf32>
    }
  }
  return
}

func.func @main() {
  %zero = arith.constant 0.0 : f32
  %a = memref.alloc() : memref<96x80xf32>
  %b = memref.alloc() : memref<80x112xf32>
  %c = memref.alloc() : memref<96x112xf32>
  %any_a = memref.cast %a : memref<96x80xf32> to memref<?x?xf32>
  %any_b = memref.cast %b : memref<80x112xf32> to memref<?x?xf32>
  func.call @fill(%any_a) : (memref<?x?xf32>) -> ()
  func.call @fill(%any_b) : (memref<?x?xf32>) -> ()

  %device_a = gpu.alloc () : memref<96x80xf32>
  %device_b = gpu.alloc () : memref<80x112xf32>
  %device_c = gpu.alloc () : memref<96x112xf32>
  gpu.memcpy %device_a, %a : memref<96x80xf32>, memref<96x80xf32>
  gpu.memcpy %device_b, %b : memref<80x112xf32>, memref<80x112xf32>
  gpu.memset %device_c, %zero : memref<96x112xf32>, f32
  func.call @matmul(%device_a, %device_b, %device_c)
      : (memref<96x80xf32>, memref<80x112xf32>, memref<96x112xf32>) -> ()
  gpu.memcpy %c, %device_c : memref<96x112xf32>, memref<96x112xf32>
  gpu.dealloc %device_a : memref<96x80xf32>
  gpu.dealloc %device_b : memref<80x112xf32>
  gpu.dealloc %device_c : memref<96x112xf32>

  affine.for %i = 0 to 96 {
    affine.for %j = 0 to 112 {
      %expected = affine.for %k = 0 to 80 iter_args(%sum = %zero) -> f32 {
        %left = affine.load %a[%i, %k] : memref<96x80xf32>
        %right = affine.load %b[%k, %j] : memref<80x112xf32>
        %product = arith.mulf %left, %right : f32
        %more = arith.addf %sum, %product : f32
        affine.yield %more : f32
      }
      %got = affine.load %c[%i, %j] : memref<96x112xf32>
      %same = arith.cmpf oeq, %got, %expected : f32
      cf.assert %same, "the matmul differs from the host's"
    }
  }
  vector.print str "matmul: 96 x 112 values match the host\n"
  memref.dealloc %a : memref<96x80xf32>
  memref.dealloc %b : memref<80x112xf32>
  memref.dealloc %c : memref<96x112xf32>
  return
}
