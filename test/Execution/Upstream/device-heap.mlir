// Each thread allocates a buffer of its own size from the device's heap.
// Older ROCm device libraries have no heap for gfx11.
// CHIPS: sm_90 gfx942

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %sums = gpu.alloc() : memref<4xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
      threads(%thread, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %size = arith.addi %thread, %c4 : index
    %ramp = memref.alloc(%size) : memref<?xindex>
    scf.for %i = %c0 to %size step %c1 {
      memref.store %i, %ramp[%i] : memref<?xindex>
    }
    gpu.barrier
    %sum = scf.for %i = %c0 to %size step %c1 iter_args(%so_far = %c0) -> index {
      %value = memref.load %ramp[%i] : memref<?xindex>
      %more = arith.addi %so_far, %value : index
      scf.yield %more : index
    }
    memref.dealloc %ramp : memref<?xindex>
    memref.store %sum, %sums[%thread] : memref<4xindex>
    gpu.terminator
  }
  %host = memref.alloca() : memref<4xindex>
  gpu.memcpy %host, %sums : memref<4xindex>, memref<4xindex>
  %all = vector.load %host[%c0] : memref<4xindex>, vector<4xindex>
  vector.print %all : vector<4xindex>
  return
}
// OUT: ( 6, 10, 15, 21 )
