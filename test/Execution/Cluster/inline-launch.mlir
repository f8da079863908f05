// The cluster of a gpu.launch reaches its outlined kernel.
// CHIPS: sm_90 gfx1250
// GPUS: sm_90 sm_100 sm_120

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  gpu.launch clusters(%cx, %cy, %cz) in (%sx = %c2, %sy = %c1, %sz = %c1)
             blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%nx = %c1, %ny = %c1, %nz = %c1) {
    %rank = gpu.cluster_block_id x
    gpu.printf "block %lld is %lld of cluster %lld\n", %bx, %rank, %cx : index, index, index
    gpu.terminator
  }
  return
}
// OUT-ANY: block 0 is 0 of cluster 0
// OUT-ANY: block 1 is 1 of cluster 0
// OUT-ANY: block 2 is 0 of cluster 1
// OUT-ANY: block 3 is 1 of cluster 1
