// 64 blocks of 100 threads each add 1 to a float and draw a different ticket.

gpu.module @kernels {
  gpu.func @draw(%next: memref<i32>, %ticket_sum: memref<i32>, %count: memref<f32>) kernel {
    %one = arith.constant 1 : i32
    %unit = arith.constant 1.0 : f32
    %ticket = memref.atomic_rmw addi %one, %next[] : (i32, memref<i32>) -> i32
    %sum = memref.atomic_rmw addi %ticket, %ticket_sum[] : (i32, memref<i32>) -> i32
    %counted = memref.generic_atomic_rmw %count[] : memref<f32> {
    ^bb0(%old: f32):
      %new = arith.addf %old, %unit : f32
      memref.atomic_yield %new : f32
    }
    gpu.return
  }
  gpu.func @show(%next: memref<i32>, %ticket_sum: memref<i32>, %count: memref<f32>) kernel {
    %a = memref.load %next[] : memref<i32>
    %b = memref.load %ticket_sum[] : memref<i32>
    %c = memref.load %count[] : memref<f32>
    gpu.printf "%d %d %g\n", %a, %b, %c : i32, i32, f32
    gpu.return
  }
}

func.func @main() {
  %zero = arith.constant 0 : i32
  %half = arith.constant 0.5 : f32
  %next = kl.alloc() : memref<i32>
  %ticket_sum = kl.alloc() : memref<i32>
  %count = kl.alloc() : memref<f32>
  kl.memset %next, %zero : memref<i32>, i32
  kl.memset %ticket_sum, %zero : memref<i32>, i32
  kl.memset %count, %half : memref<f32>, f32
  %many = kl.configure grid(64) block(100)
  %one = kl.configure grid(1) block(1)
  kl.launch @kernels::@draw<<<%many>>>(%next, %ticket_sum, %count) : (memref<i32>, memref<i32>, memref<f32>) -> ()
  kl.launch @kernels::@show<<<%one>>>(%next, %ticket_sum, %count) : (memref<i32>, memref<i32>, memref<f32>) -> ()
  kl.synchronize
  return
}
// OUT: 6400 20476800 6400.5
