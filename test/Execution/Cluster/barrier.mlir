// After the barrier, a thread sees what another block of its cluster wrote.
// CHIPS: sm_90 gfx1250
// GPUS: sm_90 sm_100 sm_120

gpu.module @kernels {
  gpu.func @pass_on(%slots: memref<8x40xindex>) kernel attributes {kl.cluster_dims = #kl.cluster_dims<4>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    %next = affine.apply affine_map<(b) -> (b floordiv 4 * 4 + (b + 1) mod 4)>(%block)
    %mirror = affine.apply affine_map<(t) -> (39 - t)>(%thread)
    %start = affine.apply affine_map<(b, t) -> (100 * b + t)>(%block, %thread)
    %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%value = %start) -> index {
      memref.store %value, %slots[%block, %thread] : memref<8x40xindex>
      kl.cluster_barrier
      %theirs = memref.load %slots[%next, %mirror] : memref<8x40xindex>
      kl.cluster_barrier
      scf.yield %theirs : index
    }
    %is_first = arith.cmpi eq, %thread, %c0 : index
    scf.if %is_first {
      gpu.printf "%lld: %lld\n", %block, %last : index, index
    }
    gpu.return
  }
}

func.func @main() {
  %slots = kl.alloc() : memref<8x40xindex>
  %config = kl.configure grid(8) block(40)
  kl.launch @kernels::@pass_on<<<%config>>>(%slots) : (memref<8x40xindex>) -> ()
  kl.synchronize
  return
}
// OUT-ANY: 0: 339
// OUT-ANY: 1: 39
// OUT-ANY: 2: 139
// OUT-ANY: 3: 239
// OUT-ANY: 4: 739
// OUT-ANY: 5: 439
// OUT-ANY: 6: 539
// OUT-ANY: 7: 639
