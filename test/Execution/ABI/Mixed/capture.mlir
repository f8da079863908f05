// C++ captures this function in a graph, which any wait or other stream would break.

gpu.module @kernels {
  gpu.func @add(%to: memref<i32>, %from: memref<i32>) kernel {
    %value = memref.load %from[] : memref<i32>
    %old = memref.atomic_rmw addi %value, %to[] : (i32, memref<i32>) -> i32
    gpu.return
  }
}

func.func @enqueue(%total: memref<i32>, %s: !kl.stream) {
  %five = arith.constant 5 : i32
  %term = kl.alloc() stream(%s) : memref<i32>
  kl.memset %term, %five stream(%s) : memref<i32>, i32
  // The first launch opts in to large shared memory during the capture.
  %config = kl.configure grid(2) block(3) shared(60000) stream(%s)
  kl.launch @kernels::@add<<<%config>>>(%total, %term) : (memref<i32>, memref<i32>) -> ()
  kl.free %term stream(%s) : memref<i32>
  return
}

// OUT: captured: 0
// OUT: replayed twice: 60
