// Every replay has the launch, though ROCm 6 cannot capture it.

gpu.module @kernels {
  gpu.func @count(%total: memref<i32>) kernel {
    %one = arith.constant 1 : i32
    %old = memref.atomic_rmw addi %one, %total[] : (i32, memref<i32>) -> i32
    gpu.return
  }
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %total = kl.alloc() managed : memref<i32>
  %nothing = kl.alloc(%c0) : memref<?xi32>
  memref.store %zero, %total[] : memref<i32>
  scf.for %round = %c0 to %c3 step %c1 {
    kl.graph {
      %config = kl.configure grid(2) block(4) cooperative
      kl.memset %nothing, %zero : memref<?xi32>, i32
      kl.launch @kernels::@count<<<%config>>>(%total) : (memref<i32>) -> ()
    }
  }
  kl.free %nothing : memref<?xi32>
  kl.synchronize
  %result = memref.load %total[] : memref<i32>
  vector.print %result : i32
  return
}
// OUT: 24
