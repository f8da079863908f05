// The blocks of a cooperative launch are all resident, so they can wait for each other.

gpu.module @kernels {
  gpu.func @meet(%arrived: memref<i32>) kernel {
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %blocks = arith.constant 4 : i32
    %before = memref.atomic_rmw addi %one, %arrived[] : (i32, memref<i32>) -> i32
    %count = scf.while : () -> i32 {
      %now = memref.atomic_rmw maxs %zero, %arrived[] : (i32, memref<i32>) -> i32
      %waits = arith.cmpi slt, %now, %blocks : i32
      scf.condition(%waits) %now : i32
    } do {
    ^bb0(%now: i32):
      scf.yield
    }
    gpu.printf "arrived after %d, left with %d\n", %before, %count : i32, i32
    gpu.return
  }
}

func.func @main() {
  %zero = arith.constant 0 : i32
  %arrived = kl.alloc() : memref<i32>
  kl.memset %arrived, %zero : memref<i32>, i32
  %config = kl.configure grid(4) block(1) cooperative
  kl.launch @kernels::@meet<<<%config>>>(%arrived) : (memref<i32>) -> ()
  kl.synchronize
  return
}
// OUT-ANY: arrived after 0, left with 4
// OUT-ANY: arrived after 1, left with 4
// OUT-ANY: arrived after 2, left with 4
// OUT-ANY: arrived after 3, left with 4
