// Every kernel takes two inputs, an output and a size.

!data = memref<?xf32>
!tile = memref<16x16xf32, #gpu.address_space<workgroup>>
!sums = memref<8xf32, #gpu.address_space<workgroup>>
#at = affine_map<(row, column)[n] -> (row * n + column)>

gpu.module @kernels {
  gpu.func @axpy(%x: !data, %y: !data, %out: !data, %n: index) kernel {
    %i = gpu.global_id x
    %inside = arith.cmpi ult, %i, %n : index
    scf.if %inside {
      %scale = arith.constant 2.0 : f32
      %a = memref.load %x[%i] : !data
      %b = memref.load %y[%i] : !data
      %scaled = arith.mulf %scale, %a : f32
      %sum = arith.addf %scaled, %b : f32
      memref.store %sum, %out[%i] : !data
    }
    gpu.return
  }

  gpu.func @stencil(%x: !data, %y: !data, %out: !data, %n: index) kernel {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %column = gpu.global_id x
    %row = gpu.global_id y
    // The input has a border of one cell.
    %pitch = arith.addi %n, %c2 : index
    %middle = affine.apply affine_map<(r, c)[p] -> ((r + 1) * p + c + 1)>(%row, %column)[%pitch]
    %north = arith.subi %middle, %pitch : index
    %south = arith.addi %middle, %pitch : index
    %west = arith.subi %middle, %c1 : index
    %east = arith.addi %middle, %c1 : index
    %a = memref.load %x[%middle] : !data
    %b = memref.load %x[%north] : !data
    %c = memref.load %x[%south] : !data
    %d = memref.load %x[%west] : !data
    %e = memref.load %x[%east] : !data
    %two = arith.addf %a, %b : f32
    %three = arith.addf %two, %c : f32
    %four = arith.addf %three, %d : f32
    %five = arith.addf %four, %e : f32
    %i = affine.apply #at(%row, %column)[%n]
    memref.store %five, %out[%i] : !data
    gpu.return
  }

  gpu.func @matmul(%x: !data, %y: !data, %out: !data, %n: index)
      workgroup(%left: !tile, %right: !tile) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %zero = arith.constant 0.0 : f32
    %tx = gpu.thread_id x
    %ty = gpu.thread_id y
    %column = gpu.global_id x
    %row = gpu.global_id y
    %total = scf.for %start = %c0 to %n step %c16 iter_args(%before = %zero) -> f32 {
      %across = arith.addi %start, %tx : index
      %down = arith.addi %start, %ty : index
      %i = affine.apply #at(%row, %across)[%n]
      %j = affine.apply #at(%down, %column)[%n]
      %a = memref.load %x[%i] : !data
      %b = memref.load %y[%j] : !data
      memref.store %a, %left[%ty, %tx] : !tile
      memref.store %b, %right[%ty, %tx] : !tile
      gpu.barrier
      %after = scf.for %k = %c0 to %c16 step %c1 iter_args(%sum = %before) -> f32 {
        %l = memref.load %left[%ty, %k] : !tile
        %r = memref.load %right[%k, %tx] : !tile
        %product = arith.mulf %l, %r : f32
        %next = arith.addf %sum, %product : f32
        scf.yield %next : f32
      }
      gpu.barrier
      scf.yield %after : f32
    }
    %i = affine.apply #at(%row, %column)[%n]
    memref.store %total, %out[%i] : !data
    gpu.return
  }

  gpu.func @reduction(%x: !data, %y: !data, %out: !data, %n: index)
      workgroup(%sums: !sums) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %c32 = arith.constant 32 : index
    %first = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %steps = arith.constant 5 : i32
    %half = arith.constant 16 : i32
    %zero = arith.constant 0.0 : f32
    %thread = gpu.thread_id x
    %i = gpu.global_id x
    %own = memref.load %x[%i] : !data
    %of_warp = scf.for %step = %first to %steps step %one iter_args(%sum = %own) -> f32 : i32 {
      %distance = arith.shrui %half, %step : i32
      %other, %in_range = kl.shuffle down %sum, %distance : f32
      %next = arith.addf %sum, %other : f32
      scf.yield %next : f32
    }
    %lane = arith.remui %thread, %c32 : index
    %leads_warp = arith.cmpi eq, %lane, %c0 : index
    scf.if %leads_warp {
      %warp = arith.divui %thread, %c32 : index
      memref.store %of_warp, %sums[%warp] : !sums
    }
    gpu.barrier
    %leads_block = arith.cmpi eq, %thread, %c0 : index
    scf.if %leads_block {
      %total = scf.for %warp = %c0 to %c8 step %c1 iter_args(%sum = %zero) -> f32 {
        %part = memref.load %sums[%warp] : !sums
        %next = arith.addf %sum, %part : f32
        scf.yield %next : f32
      }
      %block = gpu.block_id x
      memref.store %total, %out[%block] : !data
    }
    gpu.return
  }
}
