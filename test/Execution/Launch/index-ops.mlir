// Every thread of a 3-D grid of 3-D blocks runs once and sees the right indices.
// CHIPS: sm_75 sm_90 sm_121a gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1201 gfx1250

gpu.module @kernels {
  gpu.func @record(%out: memref<4x3x2x2x3x5x16xindex>) kernel {
    %tx = gpu.thread_id x
    %ty = gpu.thread_id y
    %tz = gpu.thread_id z
    %bx = gpu.block_id x
    %by = gpu.block_id y
    %bz = gpu.block_id z
    %nx = gpu.block_dim x
    %ny = gpu.block_dim y
    %nz = gpu.block_dim z
    %gx = gpu.grid_dim x
    %gy = gpu.grid_dim y
    %gz = gpu.grid_dim z
    %ix = gpu.global_id x
    %iy = gpu.global_id y
    %iz = gpu.global_id z
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %seen = vector.from_elements %tx, %ty, %tz, %bx, %by, %bz, %nx, %ny, %nz,
        %gx, %gy, %gz, %ix, %iy, %iz, %c1 : vector<16xindex>
    %old = vector.load %out[%bz, %by, %bx, %tz, %ty, %tx, %c0] : memref<4x3x2x2x3x5x16xindex>, vector<16xindex>
    %sum = arith.addi %old, %seen : vector<16xindex>
    vector.store %sum, %out[%bz, %by, %bx, %tz, %ty, %tx, %c0] : memref<4x3x2x2x3x5x16xindex>, vector<16xindex>
    gpu.return
  }
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %out = kl.alloc() : memref<4x3x2x2x3x5x16xindex>
  %host = memref.alloc() : memref<4x3x2x2x3x5x16xindex>
  kl.memset %out, %c0 : memref<4x3x2x2x3x5x16xindex>, index
  %config = kl.configure grid(2, 3, 4) block(5, 3, 2)
  kl.launch @kernels::@record<<<%config>>>(%out) : (memref<4x3x2x2x3x5x16xindex>) -> ()
  kl.memcpy %host, %out : memref<4x3x2x2x3x5x16xindex>, memref<4x3x2x2x3x5x16xindex>
  kl.synchronize

  %right = scf.parallel (%bz, %by, %bx, %tz, %ty, %tx) = (%c0, %c0, %c0, %c0, %c0, %c0)
      to (%c4, %c3, %c2, %c2, %c3, %c5) step (%c1, %c1, %c1, %c1, %c1, %c1) init (%c0) -> index {
    %ix = affine.apply affine_map<(b, t) -> (5 * b + t)>(%bx, %tx)
    %iy = affine.apply affine_map<(b, t) -> (3 * b + t)>(%by, %ty)
    %iz = affine.apply affine_map<(b, t) -> (2 * b + t)>(%bz, %tz)
    %want = vector.from_elements %tx, %ty, %tz, %bx, %by, %bz, %c5, %c3, %c2,
        %c2, %c3, %c4, %ix, %iy, %iz, %c1 : vector<16xindex>
    %got = vector.load %host[%bz, %by, %bx, %tz, %ty, %tx, %c0] : memref<4x3x2x2x3x5x16xindex>, vector<16xindex>
    %same = arith.cmpi eq, %got, %want : vector<16xindex>
    %all = vector.reduction <and>, %same : vector<16xi1> into i1
    %one = arith.index_castui %all : i1 to index
    scf.reduce(%one : index) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }
  }
  // 24 blocks of 30 threads.
  vector.print %right : index
  return
}
// OUT: 720
