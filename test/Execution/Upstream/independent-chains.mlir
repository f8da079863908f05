// Chains that share no token overlap: each kernel ends only once the other has begun.

gpu.module @kernels {
  gpu.func @meet(%posts: memref<2xi32>, %heard: memref<2xi32>, %side: index, %message: i32) kernel {
    %zero = arith.constant 0 : i32
    %other = affine.apply affine_map<(side) -> (1 - side)>(%side)
    %empty = memref.atomic_rmw assign %message, %posts[%side] : (i32, memref<2xi32>) -> i32
    %answer = scf.while : () -> i32 {
      %post = memref.atomic_rmw ori %zero, %posts[%other] : (i32, memref<2xi32>) -> i32
      %silent = arith.cmpi eq, %post, %zero : i32
      scf.condition(%silent) %post : i32
    } do {
    ^bb0(%ignored: i32):
      scf.yield
    }
    memref.store %answer, %heard[%side] : memref<2xi32>
    gpu.return
  }
}

func.func private @meet(%posts: memref<2xi32>, %heard: memref<2xi32>, %side: index, %message: i32) -> !gpu.async.token {
  %c1 = arith.constant 1 : index
  %start = gpu.wait async
  %done = gpu.launch_func async [%start] @kernels::@meet blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%posts : memref<2xi32>, %heard : memref<2xi32>, %side : index, %message : i32)
  return %done : !gpu.async.token
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %five = arith.constant 5 : i32
  %seven = arith.constant 7 : i32
  %posts = gpu.alloc() : memref<2xi32>
  %heard = gpu.alloc() : memref<2xi32>
  gpu.memset %posts, %zero : memref<2xi32>, i32
  %left = call @meet(%posts, %heard, %c0, %five) : (memref<2xi32>, memref<2xi32>, index, i32) -> !gpu.async.token
  %right = call @meet(%posts, %heard, %c1, %seven) : (memref<2xi32>, memref<2xi32>, index, i32) -> !gpu.async.token
  gpu.wait [%left, %right]
  %host = memref.alloca() : memref<2xi32>
  gpu.memcpy %host, %heard : memref<2xi32>, memref<2xi32>
  %both = vector.load %host[%c0] : memref<2xi32>, vector<2xi32>
  vector.print %both : vector<2xi32>
  return
}
// OUT: ( 7, 5 )
