// A thread's stack is small, so each round must free its variable.

gpu.module @kernels {
  gpu.func @sum(%out: memref<index>, %size: index) kernel attributes {kl.export} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = arith.constant 100000 : index
    %total = scf.for %round = %c0 to %rounds step %c1 iter_args(%sum = %c0) -> index {
      %scratch = memref.alloca(%size) : memref<?xindex>
      scf.for %i = %c0 to %size step %c1 {
        memref.store %i, %scratch[%i] : memref<?xindex>
      }
      %at = arith.remui %round, %size : index
      %value = memref.load %scratch[%at] : memref<?xindex>
      %more = arith.addi %sum, %value : index
      scf.yield %more : index
    }
    memref.store %total, %out[] : memref<index>
    gpu.return
  }
}

func.func @main() {
  %size = arith.constant 8 : index
  %out = kl.alloc() managed : memref<index>
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@sum<<<%config>>>(%out, %size) : (memref<index>, index) -> ()
  kl.synchronize
  %total = memref.load %out[] : memref<index>
  vector.print %total : index
  return
}
// OUT: 350000
