gpu.module @kernels {
  // The grid, the block and the cluster.
  gpu.func @shape(%out: memref<3x3xindex>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %gx = gpu.grid_dim x
    %gy = gpu.grid_dim y
    %gz = gpu.grid_dim z
    %bx = gpu.block_dim x
    %by = gpu.block_dim y
    %bz = gpu.block_dim z
    %cx = gpu.cluster_dim_blocks x
    %cy = gpu.cluster_dim_blocks y
    %cz = gpu.cluster_dim_blocks z
    memref.store %gx, %out[%c0, %c0] : memref<3x3xindex>
    memref.store %gy, %out[%c0, %c1] : memref<3x3xindex>
    memref.store %gz, %out[%c0, %c2] : memref<3x3xindex>
    memref.store %bx, %out[%c1, %c0] : memref<3x3xindex>
    memref.store %by, %out[%c1, %c1] : memref<3x3xindex>
    memref.store %bz, %out[%c1, %c2] : memref<3x3xindex>
    memref.store %cx, %out[%c2, %c0] : memref<3x3xindex>
    memref.store %cy, %out[%c2, %c1] : memref<3x3xindex>
    memref.store %cz, %out[%c2, %c2] : memref<3x3xindex>
    gpu.return
  }

  // Reverses one block's elements through dynamic shared memory, from byte %at.
  gpu.func @reverse(%x: memref<?xi32>, %at: index) kernel {
    %c1 = arith.constant 1 : index
    %i = gpu.thread_id x
    %n = gpu.block_dim x
    %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %tile = memref.view %bytes[%at][%n]
        : memref<?xi8, #gpu.address_space<workgroup>>
          to memref<?xi32, #gpu.address_space<workgroup>>
    %mine = memref.load %x[%i] : memref<?xi32>
    memref.store %mine, %tile[%i] : memref<?xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    %last = arith.subi %n, %c1 : index
    %j = arith.subi %last, %i : index
    %theirs = memref.load %tile[%j] : memref<?xi32, #gpu.address_space<workgroup>>
    memref.store %theirs, %x[%i] : memref<?xi32>
    gpu.return
  }

  // Each block takes the element of the next.
  gpu.func @rotate(%x: memref<?xi32>) kernel {
    %c1 = arith.constant 1 : index
    %i = gpu.block_id x
    %n = gpu.grid_dim x
    %next = arith.addi %i, %c1 : index
    %j = arith.remui %next, %n : index
    %theirs = memref.load %x[%j] : memref<?xi32>
    kl.grid_barrier
    memref.store %theirs, %x[%i] : memref<?xi32>
    gpu.return
  }

  gpu.func @increment(%x: memref<i32>) kernel {
    kl.dependency_wait
    %one = arith.constant 1 : i32
    %old = memref.load %x[] : memref<i32>
    %new = arith.addi %old, %one : i32
    memref.store %new, %x[] : memref<i32>
    gpu.return
  }
}
