// Each thread has its own private arrays, which keep their values over a barrier.

!private = memref<8xindex, #gpu.address_space<private>>

gpu.module @kernels {
  gpu.func @tables() private(%attributed: !private) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %thread = gpu.thread_id x
    %allocated = memref.alloca() : !private
    %plain = memref.alloca() : memref<8xindex>
    scf.for %i = %c0 to %c8 step %c1 {
      %a = affine.apply affine_map<(t, i) -> (100 + 10 * t + i)>(%thread, %i)
      %b = affine.apply affine_map<(t, i) -> (200 + 10 * t + i)>(%thread, %i)
      %c = affine.apply affine_map<(t, i) -> (300 + 10 * t + i)>(%thread, %i)
      memref.store %a, %attributed[%i] : !private
      memref.store %b, %allocated[%i] : !private
      memref.store %c, %plain[%i] : memref<8xindex>
    }
    gpu.barrier
    %at = affine.apply affine_map<(t) -> (7 - t)>(%thread)
    %a = memref.load %attributed[%at] : !private
    %b = memref.load %allocated[%at] : !private
    %c = memref.load %plain[%at] : memref<8xindex>
    gpu.printf "%lld %lld %lld\n", %a, %b, %c : index, index, index
    gpu.return
  }
}

func.func @main() {
  %config = kl.configure grid(1) block(3)
  kl.launch @kernels::@tables<<<%config>>>() : () -> ()
  kl.synchronize
  return
}
// OUT-ANY: 107 207 307
// OUT-ANY: 116 216 316
// OUT-ANY: 125 225 325
