// A graph keeps a launch's cluster, and follows a change of its size alone.
// CHIPS: sm_90 gfx1250
// GPUS: sm_90 sm_100 sm_120

gpu.module @kernels {
  gpu.func @rank(%ranks: memref<8xindex>) kernel {
    %block = gpu.block_id x
    %rank = gpu.cluster_block_id x
    kl.cluster_barrier
    memref.store %rank, %ranks[%block] : memref<8xindex>
    gpu.return
  }
}

func.func private @step(%ranks: memref<8xindex>, %size: index) {
  %c0 = arith.constant 0 : index
  kl.memset %ranks, %c0 : memref<8xindex>, index
  kl.graph {
    %config = kl.configure grid(8) block(1) cluster(%size)
    kl.launch @kernels::@rank<<<%config>>>(%ranks) : (memref<8xindex>) -> ()
  }
  %host = memref.alloca() : memref<8xindex>
  kl.memcpy %host, %ranks : memref<8xindex>, memref<8xindex>
  kl.synchronize
  %result = vector.load %host[%c0] : memref<8xindex>, vector<8xindex>
  vector.print %result : vector<8xindex>
  return
}

func.func @main() {
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %ranks = kl.alloc() : memref<8xindex>
  call @step(%ranks, %c2) : (memref<8xindex>, index) -> ()
  call @step(%ranks, %c2) : (memref<8xindex>, index) -> ()
  call @step(%ranks, %c4) : (memref<8xindex>, index) -> ()
  return
}
// OUT: ( 0, 1, 0, 1, 0, 1, 0, 1 )
// OUT: ( 0, 1, 0, 1, 0, 1, 0, 1 )
// OUT: ( 0, 1, 2, 3, 0, 1, 2, 3 )
