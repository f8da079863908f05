// Blocks read one neighbour's static shared memory and add to another's dynamic.
// CHIPS: sm_90 sm_120
// GPUS: sm_90 sm_100 sm_120

#shared = #gpu.address_space<workgroup>

gpu.module @kernels {
  gpu.func @exchange() workgroup(%static: memref<4xindex, #shared>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %zero = arith.constant 0 : i32
    %x = gpu.block_id x
    %y = gpu.block_id y
    %rank = affine.apply affine_map<(x, y) -> (x mod 2 + 2 * y)>(%x, %y)
    %next = affine.apply affine_map<(rank) -> ((rank + 1) mod 4)>(%rank)
    %name = affine.apply affine_map<(x, y) -> (10 * x + y)>(%x, %y)
    %bytes = gpu.dynamic_shared_memory : memref<?xi8, #shared>
    %total = memref.view %bytes[%c8][] : memref<?xi8, #shared> to memref<i32, #shared>
    memref.store %name, %static[%c1] : memref<4xindex, #shared>
    memref.store %zero, %total[] : memref<i32, #shared>
    kl.cluster_barrier
    %theirs = kl.cluster_shared %static[%next] : memref<4xindex, #shared> to memref<4xindex>
    %seen = memref.load %theirs[%c1] : memref<4xindex>
    %leaders = kl.cluster_shared %total[%c0] : memref<i32, #shared> to memref<i32>
    %amount = arith.index_cast %name : index to i32
    %old = memref.atomic_rmw addi %amount, %leaders[] : (i32, memref<i32>) -> i32
    kl.cluster_barrier
    %sum = memref.load %total[] : memref<i32, #shared>
    gpu.printf "%02lld saw %02lld, total %d\n", %name, %seen, %sum : index, index, i32
    gpu.return
  }
}

func.func @main() {
  %config = kl.configure grid(4, 2) block(1) cluster(2, 2) shared(16)
  kl.launch @kernels::@exchange<<<%config>>>() : () -> ()
  kl.synchronize
  return
}
// OUT-ANY: 00 saw 10, total 22
// OUT-ANY: 10 saw 01, total 0
// OUT-ANY: 01 saw 11, total 0
// OUT-ANY: 11 saw 00, total 0
// OUT-ANY: 20 saw 30, total 102
// OUT-ANY: 30 saw 21, total 0
// OUT-ANY: 21 saw 31, total 0
// OUT-ANY: 31 saw 20, total 0
