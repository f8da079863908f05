gpu.module @kernels {
  gpu.func @softplus(%x: memref<?xf32>, %out: memref<?xf32>) kernel {
    %c0 = arith.constant 0 : index
    %zero = arith.constant 0.0 : f32
    %one = arith.constant 1.0 : f32
    %thread = gpu.thread_id x
    %threads = gpu.block_dim x
    %n = memref.dim %x, %c0 : memref<?xf32>
    %total = scf.for %i = %thread to %n step %threads iter_args(%sum = %zero) -> f32 {
      %value = memref.load %x[%i] : memref<?xf32>
      %power = math.exp %value : f32
      %above = arith.addf %power, %one : f32
      %soft = math.log %above : f32
      %next = arith.addf %sum, %soft : f32
      scf.yield %next : f32
    }
    memref.store %total, %out[%thread] : memref<?xf32>
    gpu.return
  }
}
