// A small program that needs no device library.

gpu.module @kernels {
  gpu.func @scale(%x: memref<?xf32>, %by: f32) kernel
      attributes {kl.launch_bounds = #kl.launch_bounds<max_threads = 64>} {
    %one = arith.constant 1 : i32
    %id = gpu.thread_id x
    %v = memref.load %x[%id] : memref<?xf32>
    %other, %in_range = kl.shuffle xor %v, %one : f32
    %sum = kl.warp_reduce add %other : f32
    %scaled = arith.mulf %sum, %by : f32
    memref.store %scaled, %x[%id] : memref<?xf32>
    gpu.return
  }
}

func.func @main() {
  %n = arith.constant 64 : index
  %by = arith.constant 2.0 : f32
  %zero = arith.constant 0.0 : f32
  %x = kl.alloc(%n) : memref<?xf32>
  kl.memset %x, %zero : memref<?xf32>, f32
  %config = kl.configure grid(1) block(%n)
  kl.launch @kernels::@scale<<<%config>>>(%x, %by) : (memref<?xf32>, f32) -> ()
  kl.free %x : memref<?xf32>
  kl.synchronize
  return
}
