// A replay copies what the buffers hold by then.

gpu.module @kernels {
  gpu.func @add(%x: memref<6xi32>, %y: memref<6xi32>) kernel {
    %i = gpu.thread_id x
    %a = memref.load %x[%i] : memref<6xi32>
    %b = memref.load %y[%i] : memref<6xi32>
    %sum = arith.addi %a, %b : i32
    memref.store %sum, %x[%i] : memref<6xi32>
    gpu.return
  }
}

// Adds `amount` to the last four elements, then copies the even ones over the odd.
func.func private @step(%host: memref<6xi32>, %x: memref<6xi32>, %y: memref<6xi32>, %amount: i32) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  kl.graph {
    kl.memcpy %x, %host : memref<6xi32>, memref<6xi32>
    kl.memset %y, %zero : memref<6xi32>, i32
    %tail = memref.subview %y[2] [4] [1] : memref<6xi32> to memref<4xi32, strided<[1], offset: 2>>
    kl.memset %tail, %amount : memref<4xi32, strided<[1], offset: 2>>, i32
    %config = kl.configure grid(1) block(6)
    kl.launch @kernels::@add<<<%config>>>(%x, %y) : (memref<6xi32>, memref<6xi32>) -> ()
    kl.memcpy %y, %x : memref<6xi32>, memref<6xi32>
    %even = memref.subview %x[0] [3] [2] : memref<6xi32> to memref<3xi32, strided<[2]>>
    %odd = memref.subview %y[1] [3] [2] : memref<6xi32> to memref<3xi32, strided<[2], offset: 1>>
    kl.memcpy %odd, %even : memref<3xi32, strided<[2], offset: 1>>, memref<3xi32, strided<[2]>>
    kl.memcpy %host, %y : memref<6xi32>, memref<6xi32>
  }
  kl.synchronize
  %result = vector.load %host[%c0] : memref<6xi32>, vector<6xi32>
  vector.print %result : vector<6xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %ten = arith.constant 10 : i32
  %thousand = arith.constant 1000 : i32
  %ramp = arith.constant dense<[1, 2, 3, 4, 5, 6]> : vector<6xi32>
  %host = memref.alloc() : memref<6xi32>
  vector.store %ramp, %host[%c0] : memref<6xi32>, vector<6xi32>
  %x = kl.alloc() : memref<6xi32>
  %y = kl.alloc() : memref<6xi32>
  call @step(%host, %x, %y, %ten) : (memref<6xi32>, memref<6xi32>, memref<6xi32>, i32) -> ()
  // OUT: ( 1, 1, 13, 13, 15, 15 )
  memref.store %ten, %host[%c0] : memref<6xi32>
  call @step(%host, %x, %y, %ten) : (memref<6xi32>, memref<6xi32>, memref<6xi32>, i32) -> ()
  // OUT: ( 10, 10, 23, 23, 25, 25 )
  call @step(%host, %y, %x, %thousand) : (memref<6xi32>, memref<6xi32>, memref<6xi32>, i32) -> ()
  // OUT: ( 10, 10, 1023, 1023, 1025, 1025 )
  return
}
