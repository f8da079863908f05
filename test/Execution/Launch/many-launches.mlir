// The host's stack must not grow with each launch.

gpu.module @kernels {
  gpu.func @add(%total: memref<index>, %amount: index, %unused: vector<8xi64>) kernel {
    %old = memref.load %total[] : memref<index>
    %new = arith.addi %old, %amount : index
    memref.store %new, %total[] : memref<index>
    gpu.return
  }
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant 300000 : index
  %ballast = arith.constant dense<1> : vector<8xi64>
  %total = kl.alloc() : memref<index>
  %host = memref.alloca() : memref<index>
  kl.memset %total, %c0 : memref<index>, index
  scf.for %i = %c0 to %count step %c1 {
    %config = kl.configure grid(1) block(1)
    kl.launch @kernels::@add<<<%config>>>(%total, %i, %ballast) : (memref<index>, index, vector<8xi64>) -> ()
  }
  kl.memcpy %host, %total : memref<index>, memref<index>
  kl.synchronize
  %sum = memref.load %host[] : memref<index>
  // 300000 * 299999 / 2
  vector.print %sum : index
  return
}
// OUT: 44999850000
