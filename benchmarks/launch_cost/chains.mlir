// Chains of 100 small kernels, each of which needs the one before it.

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @increment(%x: memref<?xi32>) kernel {
      %one = arith.constant 1 : i32
      %i = gpu.thread_id x
      %old = memref.load %x[%i] : memref<?xi32>
      %new = arith.addi %old, %one : i32
      memref.store %new, %x[%i] : memref<?xi32>
      gpu.return
    }
  }

  func.func @blockingChain(%x: memref<?xi32>) {
    %c1 = arith.constant 1 : index
    %c128 = arith.constant 128 : index
    affine.for %i = 0 to 100 {
      gpu.launch_func @kernels::@increment
          blocks in (%c1, %c1, %c1) threads in (%c128, %c1, %c1) args(%x : memref<?xi32>)
    }
    return
  }

  func.func @streamChain(%x: memref<?xi32>, %s: !kl.stream) {
    %config = kl.configure grid(1) block(128) stream(%s)
    affine.for %i = 0 to 100 {
      kl.launch @kernels::@increment<<<%config>>>(%x) : (memref<?xi32>) -> ()
    }
    kl.synchronize stream(%s)
    return
  }

  func.func @graphChain(%x: memref<?xi32>, %s: !kl.stream) {
    kl.graph stream(%s) {
      %config = kl.configure grid(1) block(128) stream(%s)
      affine.for %i = 0 to 100 {
        kl.launch @kernels::@increment<<<%config>>>(%x) : (memref<?xi32>) -> ()
      }
    }
    kl.synchronize stream(%s)
    return
  }
}
