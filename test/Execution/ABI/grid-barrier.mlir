// The largest cooperative grid passes values around a ring of all its threads.
// Later AMD chips assemble only with the device libraries of ROCm 6.
// CHIPS: sm_90 gfx90a gfx1030

gpu.module @kernels {
  gpu.func @rotate(%ring: memref<?xindex>, %wrong: memref<i32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rounds = arith.constant 3 : index
    %stride = arith.constant 65 : index
    %id = gpu.global_id x
    %size = memref.dim %ring, %c0 : memref<?xindex>
    %ahead = arith.addi %id, %stride : index
    %source = arith.remui %ahead, %size : index
    %last = scf.for %round = %c0 to %rounds step %c1 iter_args(%value = %id) -> index {
      memref.store %value, %ring[%id] : memref<?xindex>
      kl.grid_barrier
      %next = memref.load %ring[%source] : memref<?xindex>
      kl.grid_barrier
      scf.yield %next : index
    }
    %distance = arith.muli %rounds, %stride : index
    %origin = arith.addi %id, %distance : index
    %expected = arith.remui %origin, %size : index
    %differs = arith.cmpi ne, %last, %expected : index
    %count = arith.extui %differs : i1 to i32
    %before = memref.atomic_rmw addi %count, %wrong[] : (i32, memref<i32>) -> i32
    kl.grid_barrier
    %is_first = arith.cmpi eq, %id, %c0 : index
    scf.if %is_first {
      %total = memref.load %wrong[] : memref<i32>
      gpu.printf "%d wrong\n", %total : i32
    }
    gpu.return
  }
}

!rotate = !kl.kernel<(memref<?xindex>, memref<i32>)>

func.func @run(%blocks: index, %threads: index, %shared: index) {
  %zero = arith.constant 0 : i32
  %size = arith.muli %blocks, %threads : index
  %ring = kl.alloc(%size) : memref<?xindex>
  %wrong = kl.alloc() : memref<i32>
  kl.memset %wrong, %zero : memref<i32>, i32
  %config = kl.configure grid(%blocks) block(%threads) shared(%shared) cooperative
  %status = kl.launch @kernels::@rotate<<<%config>>>(%ring, %wrong) : (memref<?xindex>, memref<i32>) -> i32
  kl.free %ring : memref<?xindex>
  kl.free %wrong : memref<i32>
  kl.synchronize
  vector.print %status : i32
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %threads = arith.constant 64 : index
  %large = arith.constant 60000 : index
  %kernel = kl.kernel_ref @kernels::@rotate : !rotate
  // Asked before any launch has opted in to this much shared memory.
  %few = kl.occupancy %kernel threads(%threads) shared(%large) : !rotate
  %many = kl.occupancy %kernel threads(%threads) : !rotate
  %is_fewer = arith.cmpi ult, %few, %many : index
  vector.print %is_fewer : i1
  // OUT: 1
  call @run(%few, %threads, %large) : (index, index, index) -> ()
  // OUT: 0 wrong
  // OUT: 0
  %too_many = arith.addi %few, %c1 : index
  call @run(%too_many, %threads, %large) : (index, index, index) -> ()
  // OUT: 720
  return
}
