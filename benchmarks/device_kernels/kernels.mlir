// The kernels of cuda_kernels.cu, line for line, in upstream's dialects alone.
// Every launcher takes two inputs, an output, a side `n` and a stream. The buffers
// hold n x n elements, and n is a multiple of 256.

!floats = memref<?xf32>
!counts = memref<?xi32>
!warp_sums = memref<8xf32, #gpu.address_space<workgroup>>
!bins = memref<256xi32, #gpu.address_space<workgroup>>
!padded_tile = memref<32x33xf32, #gpu.address_space<workgroup>>
!tile = memref<16x16xf32, #gpu.address_space<workgroup>>

#flat = affine_map<(row, column)[n] -> (row * n + column)>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    func.func @warpSum(%mine: f32) -> f32 {
      %c0 = arith.constant 0 : i32
      %c1 = arith.constant 1 : i32
      %c5 = arith.constant 5 : i32
      %c32 = arith.constant 32 : i32
      %all = scf.for %step = %c0 to %c5 step %c1 iter_args(%v = %mine) -> f32 : i32 {
        %distance = arith.shli %c1, %step : i32
        %other, %valid = gpu.shuffle xor %v, %distance, %c32 : f32
        %joined = arith.addf %v, %other : f32
        scf.yield %joined : f32
      }
      return %all : f32
    }

    func.func @warpMax(%mine: f32) -> f32 {
      %c0 = arith.constant 0 : i32
      %c1 = arith.constant 1 : i32
      %c5 = arith.constant 5 : i32
      %c32 = arith.constant 32 : i32
      %all = scf.for %step = %c0 to %c5 step %c1 iter_args(%v = %mine) -> f32 : i32 {
        %distance = arith.shli %c1, %step : i32
        %other, %valid = gpu.shuffle xor %v, %distance, %c32 : f32
        %joined = arith.maxnumf %v, %other : f32
        scf.yield %joined : f32
      }
      return %all : f32
    }

    gpu.func @saxpy(%x: !floats, %w: !floats, %y: !floats, %a: f32, %size: index) kernel {
      %thread = gpu.thread_id x
      %block = gpu.block_id x
      %threads = gpu.block_dim x
      %first = arith.muli %block, %threads : index
      %i = arith.addi %first, %thread : index
      %inside = arith.cmpi slt, %i, %size : index
      scf.if %inside {
        %xi = memref.load %x[%i] : !floats
        %wi = memref.load %w[%i] : !floats
        %scaled = arith.mulf %a, %xi : f32
        %sum = arith.addf %scaled, %wi : f32
        memref.store %sum, %y[%i] : !floats
      }
      gpu.return
    }

    gpu.func @gelu(%x: !floats, %y: !floats, %size: index) kernel {
      %half = arith.constant 0.5 : f32
      %one = arith.constant 1.0 : f32
      %root_half = arith.constant 0.70710678 : f32
      %thread = gpu.thread_id x
      %block = gpu.block_id x
      %threads = gpu.block_dim x
      %first = arith.muli %block, %threads : index
      %i = arith.addi %first, %thread : index
      %inside = arith.cmpi slt, %i, %size : index
      scf.if %inside {
        %v = memref.load %x[%i] : !floats
        %halved = arith.mulf %half, %v : f32
        %scaled = arith.mulf %v, %root_half : f32
        %erf = math.erf %scaled : f32
        %gate = arith.addf %one, %erf : f32
        %result = arith.mulf %halved, %gate : f32
        memref.store %result, %y[%i] : !floats
      }
      gpu.return
    }

    gpu.func @softmax(%x: !floats, %y: !floats, %n: index) kernel {
      %lowest = arith.constant 0xFF800000 : f32
      %zero = arith.constant 0.0 : f32
      %c32 = arith.constant 32 : index
      %lane = gpu.thread_id x
      %row = gpu.block_id x
      %start = arith.muli %row, %n : index
      %lane_max = scf.for %j = %lane to %n step %c32 iter_args(%m = %lowest) -> f32 {
        %at = arith.addi %start, %j : index
        %v = memref.load %x[%at] : !floats
        %larger = arith.maxnumf %m, %v : f32
        scf.yield %larger : f32
      }
      %max = func.call @warpMax(%lane_max) : (f32) -> f32
      %lane_sum = scf.for %j = %lane to %n step %c32 iter_args(%s = %zero) -> f32 {
        %at = arith.addi %start, %j : index
        %v = memref.load %x[%at] : !floats
        %shifted = arith.subf %v, %max : f32
        %e = math.exp %shifted : f32
        %more = arith.addf %s, %e : f32
        scf.yield %more : f32
      }
      %sum = func.call @warpSum(%lane_sum) : (f32) -> f32
      scf.for %j = %lane to %n step %c32 {
        %at = arith.addi %start, %j : index
        %v = memref.load %x[%at] : !floats
        %shifted = arith.subf %v, %max : f32
        %e = math.exp %shifted : f32
        %p = arith.divf %e, %sum : f32
        memref.store %p, %y[%at] : !floats
      }
      gpu.return
    }

    gpu.func @layerNorm(%x: !floats, %w: !floats, %y: !floats, %n: index) kernel {
      %epsilon = arith.constant 1.0e-5 : f32
      %zero = arith.constant 0.0 : f32
      %c32 = arith.constant 32 : index
      %lane = gpu.thread_id x
      %row = gpu.block_id x
      %start = arith.muli %row, %n : index
      %wide_count = arith.index_cast %n : index to i64
      %count = arith.sitofp %wide_count : i64 to f32
      %lane_sum = scf.for %j = %lane to %n step %c32 iter_args(%s = %zero) -> f32 {
        %at = arith.addi %start, %j : index
        %v = memref.load %x[%at] : !floats
        %more = arith.addf %s, %v : f32
        scf.yield %more : f32
      }
      %sum = func.call @warpSum(%lane_sum) : (f32) -> f32
      %mean = arith.divf %sum, %count : f32
      %lane_squares = scf.for %j = %lane to %n step %c32 iter_args(%s = %zero) -> f32 {
        %at = arith.addi %start, %j : index
        %v = memref.load %x[%at] : !floats
        %centred = arith.subf %v, %mean : f32
        %square = arith.mulf %centred, %centred : f32
        %more = arith.addf %s, %square : f32
        scf.yield %more : f32
      }
      %squares = func.call @warpSum(%lane_squares) : (f32) -> f32
      %variance = arith.divf %squares, %count : f32
      %padded = arith.addf %variance, %epsilon : f32
      %deviation = math.sqrt %padded : f32
      scf.for %j = %lane to %n step %c32 {
        %at = arith.addi %start, %j : index
        %v = memref.load %x[%at] : !floats
        %gain = memref.load %w[%j] : !floats
        %centred = arith.subf %v, %mean : f32
        %normal = arith.divf %centred, %deviation : f32
        %result = arith.mulf %normal, %gain : f32
        memref.store %result, %y[%at] : !floats
      }
      gpu.return
    }

    gpu.func @reduction(%x: !floats, %y: !floats, %size: index)
        workgroup(%sums: !warp_sums) kernel {
      %zero = arith.constant 0.0 : f32
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c8 = arith.constant 8 : index
      %c32 = arith.constant 32 : index
      %thread = gpu.thread_id x
      %block = gpu.block_id x
      %threads = gpu.block_dim x
      %first = arith.muli %block, %threads : index
      %i = arith.addi %first, %thread : index
      %blocks = gpu.grid_dim x
      %stride = arith.muli %blocks, %threads : index
      %mine = scf.for %j = %i to %size step %stride iter_args(%s = %zero) -> f32 {
        %v = memref.load %x[%j] : !floats
        %more = arith.addf %s, %v : f32
        scf.yield %more : f32
      }
      %sum = func.call @warpSum(%mine) : (f32) -> f32
      %lane = arith.remui %thread, %c32 : index
      %warp = arith.divui %thread, %c32 : index
      %leads_warp = arith.cmpi eq, %lane, %c0 : index
      scf.if %leads_warp {
        memref.store %sum, %sums[%warp] : !warp_sums
      }
      gpu.barrier
      %leads_block = arith.cmpi eq, %thread, %c0 : index
      scf.if %leads_block {
        %total = scf.for %j = %c0 to %c8 step %c1 iter_args(%s = %zero) -> f32 {
          %v = memref.load %sums[%j] : !warp_sums
          %more = arith.addf %s, %v : f32
          scf.yield %more : f32
        }
        memref.store %total, %y[%block] : !floats
      }
      gpu.return
    }

    gpu.func @scan(%x: !floats, %y: !floats) workgroup(%sums: !warp_sums) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c5 = arith.constant 5 : index
      %c31 = arith.constant 31 : index
      %c32 = arith.constant 32 : index
      %width = arith.constant 32 : i32
      %thread = gpu.thread_id x
      %block = gpu.block_id x
      %threads = gpu.block_dim x
      %first = arith.muli %block, %threads : index
      %i = arith.addi %first, %thread : index
      %lane = arith.remui %thread, %c32 : index
      %warp = arith.divui %thread, %c32 : index
      %mine = memref.load %x[%i] : !floats
      %in_warp = scf.for %step = %c0 to %c5 step %c1 iter_args(%v = %mine) -> f32 {
        %distance = arith.shli %c1, %step : index
        %delta = arith.index_cast %distance : index to i32
        %other, %valid = gpu.shuffle up %v, %delta, %width : f32
        %has_other = arith.cmpi sge, %lane, %distance : index
        %more = arith.addf %v, %other : f32
        %next = arith.select %has_other, %more, %v : f32
        scf.yield %next : f32
      }
      %is_last = arith.cmpi eq, %lane, %c31 : index
      scf.if %is_last {
        memref.store %in_warp, %sums[%warp] : !warp_sums
      }
      gpu.barrier
      %total = scf.for %j = %c0 to %warp step %c1 iter_args(%s = %in_warp) -> f32 {
        %v = memref.load %sums[%j] : !warp_sums
        %more = arith.addf %s, %v : f32
        scf.yield %more : f32
      }
      memref.store %total, %y[%i] : !floats
      gpu.return
    }

    gpu.func @histogram(%x: !floats, %y: !counts, %size: index)
        workgroup(%bins: !bins) kernel {
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %last_bin = arith.constant 255 : i32
      %scale = arith.constant 128.0 : f32
      %thread = gpu.thread_id x
      %block = gpu.block_id x
      %threads = gpu.block_dim x
      %first = arith.muli %block, %threads : index
      %i = arith.addi %first, %thread : index
      %blocks = gpu.grid_dim x
      %stride = arith.muli %blocks, %threads : index
      memref.store %zero, %bins[%thread] : !bins
      gpu.barrier
      scf.for %j = %i to %size step %stride {
        %v = memref.load %x[%j] : !floats
        %scaled = arith.mulf %v, %scale : f32
        %whole = arith.fptosi %scaled : f32 to i32
        %wrapped = arith.andi %whole, %last_bin : i32
        %bin = arith.index_cast %wrapped : i32 to index
        %old = memref.atomic_rmw addi %one, %bins[%bin] : (i32, !bins) -> i32
      }
      gpu.barrier
      %count = memref.load %bins[%thread] : !bins
      %old = memref.atomic_rmw addi %count, %y[%thread] : (i32, !counts) -> i32
      gpu.return
    }

    gpu.func @transpose(%x: !floats, %y: !floats, %n: index)
        workgroup(%tile: !padded_tile) kernel {
      %c0 = arith.constant 0 : index
      %c8 = arith.constant 8 : index
      %c32 = arith.constant 32 : index
      %tx = gpu.thread_id x
      %ty = gpu.thread_id y
      %bx = gpu.block_id x
      %by = gpu.block_id y
      %left = arith.muli %bx, %c32 : index
      %top = arith.muli %by, %c32 : index
      scf.for %j = %c0 to %c32 step %c8 {
        %r = arith.addi %ty, %j : index
        %row = arith.addi %top, %r : index
        %column = arith.addi %left, %tx : index
        %at = affine.apply #flat(%row, %column)[%n]
        %v = memref.load %x[%at] : !floats
        memref.store %v, %tile[%r, %tx] : !padded_tile
      }
      gpu.barrier
      scf.for %j = %c0 to %c32 step %c8 {
        %r = arith.addi %ty, %j : index
        %row = arith.addi %left, %r : index
        %column = arith.addi %top, %tx : index
        %at = affine.apply #flat(%row, %column)[%n]
        %v = memref.load %tile[%tx, %r] : !padded_tile
        memref.store %v, %y[%at] : !floats
      }
      gpu.return
    }

    gpu.func @stencil(%x: !floats, %y: !floats, %n: index) kernel {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %fifth = arith.constant 0.2 : f32
      %thread = gpu.thread_id x
      %block = gpu.block_id x
      %threads = gpu.block_dim x
      %first = arith.muli %block, %threads : index
      %i = arith.addi %first, %thread : index
      %row = gpu.block_id y
      %last = arith.subi %n, %c1 : index
      %has_north = arith.cmpi sgt, %row, %c0 : index
      %has_south = arith.cmpi slt, %row, %last : index
      %has_west = arith.cmpi sgt, %i, %c0 : index
      %has_east = arith.cmpi slt, %i, %last : index
      %inner_row = arith.andi %has_north, %has_south : i1
      %inner_column = arith.andi %has_west, %has_east : i1
      %inside = arith.andi %inner_row, %inner_column : i1
      scf.if %inside {
        %at = affine.apply #flat(%row, %i)[%n]
        %north = arith.subi %at, %n : index
        %south = arith.addi %at, %n : index
        %west = arith.subi %at, %c1 : index
        %east = arith.addi %at, %c1 : index
        %v0 = memref.load %x[%at] : !floats
        %v1 = memref.load %x[%north] : !floats
        %v2 = memref.load %x[%south] : !floats
        %v3 = memref.load %x[%west] : !floats
        %v4 = memref.load %x[%east] : !floats
        %s1 = arith.addf %v0, %v1 : f32
        %s2 = arith.addf %s1, %v2 : f32
        %s3 = arith.addf %s2, %v3 : f32
        %s4 = arith.addf %s3, %v4 : f32
        %mean = arith.mulf %fifth, %s4 : f32
        memref.store %mean, %y[%at] : !floats
      }
      gpu.return
    }

    gpu.func @matmul(%x: !floats, %w: !floats, %y: !floats, %n: index)
        workgroup(%a: !tile, %b: !tile) kernel {
      %zero = arith.constant 0.0 : f32
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c16 = arith.constant 16 : index
      %tx = gpu.thread_id x
      %ty = gpu.thread_id y
      %bx = gpu.block_id x
      %by = gpu.block_id y
      %row = affine.apply #flat(%by, %ty)[%c16]
      %column = affine.apply #flat(%bx, %tx)[%c16]
      %total = scf.for %k0 = %c0 to %n step %c16 iter_args(%outer = %zero) -> f32 {
        %kx = arith.addi %k0, %tx : index
        %ky = arith.addi %k0, %ty : index
        %in_x = affine.apply #flat(%row, %kx)[%n]
        %in_w = affine.apply #flat(%ky, %column)[%n]
        %xv = memref.load %x[%in_x] : !floats
        memref.store %xv, %a[%ty, %tx] : !tile
        %wv = memref.load %w[%in_w] : !floats
        memref.store %wv, %b[%ty, %tx] : !tile
        gpu.barrier
        %sum = scf.for %k = %c0 to %c16 step %c1 iter_args(%s = %outer) -> f32 {
          %av = memref.load %a[%ty, %k] : !tile
          %bv = memref.load %b[%k, %tx] : !tile
          %more = math.fma %av, %bv, %s : f32
          scf.yield %more : f32
        }
        gpu.barrier
        scf.yield %sum : f32
      }
      %at = affine.apply #flat(%row, %column)[%n]
      memref.store %total, %y[%at] : !floats
      gpu.return
    }

    gpu.func @matvec(%x: !floats, %w: !floats, %y: !floats, %n: index) kernel {
      %c0 = arith.constant 0 : index
      %zero = arith.constant 0.0 : f32
      %c32 = arith.constant 32 : index
      %lane = gpu.thread_id x
      %row = gpu.block_id x
      %start = arith.muli %row, %n : index
      %mine = scf.for %j = %lane to %n step %c32 iter_args(%s = %zero) -> f32 {
        %at = arith.addi %start, %j : index
        %xv = memref.load %x[%at] : !floats
        %wv = memref.load %w[%j] : !floats
        %more = math.fma %xv, %wv, %s : f32
        scf.yield %more : f32
      }
      %sum = func.call @warpSum(%mine) : (f32) -> f32
      %leads = arith.cmpi eq, %lane, %c0 : index
      scf.if %leads {
        memref.store %sum, %y[%row] : !floats
      }
      gpu.return
    }

    gpu.func @convolution(%x: !floats, %w: !floats, %y: !floats, %size: index, %taps: index)
        kernel {
      %zero = arith.constant 0.0 : f32
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %thread = gpu.thread_id x
      %block = gpu.block_id x
      %threads = gpu.block_dim x
      %first = arith.muli %block, %threads : index
      %i = arith.addi %first, %thread : index
      %end = arith.addi %i, %taps : index
      %inside = arith.cmpi sle, %end, %size : index
      scf.if %inside {
        %sum = scf.for %j = %c0 to %taps step %c1 iter_args(%s = %zero) -> f32 {
          %at = arith.addi %i, %j : index
          %xv = memref.load %x[%at] : !floats
          %wv = memref.load %w[%j] : !floats
          %more = math.fma %xv, %wv, %s : f32
          scf.yield %more : f32
        }
        memref.store %sum, %y[%i] : !floats
      }
      gpu.return
    }
  }

  func.func @launchSaxpy(%x: !floats, %w: !floats, %y: !floats, %n: index, %s: !llvm.ptr) {
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %a = arith.constant 2.5 : f32
    %size = arith.muli %n, %n : index
    %blocks = arith.divui %size, %c256 : index
    gpu.launch_func <%s : !llvm.ptr> @kernels::@saxpy
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%x : !floats, %w : !floats, %y : !floats, %a : f32, %size : index)
    return
  }

  func.func @launchGelu(%x: !floats, %w: !floats, %y: !floats, %n: index, %s: !llvm.ptr) {
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %size = arith.muli %n, %n : index
    %blocks = arith.divui %size, %c256 : index
    gpu.launch_func <%s : !llvm.ptr> @kernels::@gelu
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%x : !floats, %y : !floats, %size : index)
    return
  }

  func.func @launchSoftmax(%x: !floats, %w: !floats, %y: !floats, %n: index, %s: !llvm.ptr) {
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    gpu.launch_func <%s : !llvm.ptr> @kernels::@softmax
        blocks in (%n, %c1, %c1) threads in (%c32, %c1, %c1)
        args(%x : !floats, %y : !floats, %n : index)
    return
  }

  func.func @launchLayerNorm(%x: !floats, %w: !floats, %y: !floats, %n: index, %s: !llvm.ptr) {
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    gpu.launch_func <%s : !llvm.ptr> @kernels::@layerNorm
        blocks in (%n, %c1, %c1) threads in (%c32, %c1, %c1)
        args(%x : !floats, %w : !floats, %y : !floats, %n : index)
    return
  }

  func.func @launchReduction(%x: !floats, %w: !floats, %y: !floats, %n: index, %s: !llvm.ptr) {
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %c1024 = arith.constant 1024 : index
    %size = arith.muli %n, %n : index
    gpu.launch_func <%s : !llvm.ptr> @kernels::@reduction
        blocks in (%c1024, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%x : !floats, %y : !floats, %size : index)
    return
  }

  func.func @launchScan(%x: !floats, %w: !floats, %y: !floats, %n: index, %s: !llvm.ptr) {
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %size = arith.muli %n, %n : index
    %blocks = arith.divui %size, %c256 : index
    gpu.launch_func <%s : !llvm.ptr> @kernels::@scan
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%x : !floats, %y : !floats)
    return
  }

  func.func @launchHistogram(%x: !floats, %w: !floats, %y: !counts, %n: index, %s: !llvm.ptr) {
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %c1024 = arith.constant 1024 : index
    %size = arith.muli %n, %n : index
    gpu.launch_func <%s : !llvm.ptr> @kernels::@histogram
        blocks in (%c1024, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%x : !floats, %y : !counts, %size : index)
    return
  }

  func.func @launchTranspose(%x: !floats, %w: !floats, %y: !floats, %n: index, %s: !llvm.ptr) {
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %c32 = arith.constant 32 : index
    %blocks = arith.divui %n, %c32 : index
    gpu.launch_func <%s : !llvm.ptr> @kernels::@transpose
        blocks in (%blocks, %blocks, %c1) threads in (%c32, %c8, %c1)
        args(%x : !floats, %y : !floats, %n : index)
    return
  }

  func.func @launchStencil(%x: !floats, %w: !floats, %y: !floats, %n: index, %s: !llvm.ptr) {
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %blocks = arith.divui %n, %c256 : index
    gpu.launch_func <%s : !llvm.ptr> @kernels::@stencil
        blocks in (%blocks, %n, %c1) threads in (%c256, %c1, %c1)
        args(%x : !floats, %y : !floats, %n : index)
    return
  }

  func.func @launchMatmul(%x: !floats, %w: !floats, %y: !floats, %n: index, %s: !llvm.ptr) {
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %blocks = arith.divui %n, %c16 : index
    gpu.launch_func <%s : !llvm.ptr> @kernels::@matmul
        blocks in (%blocks, %blocks, %c1) threads in (%c16, %c16, %c1)
        args(%x : !floats, %w : !floats, %y : !floats, %n : index)
    return
  }

  func.func @launchMatvec(%x: !floats, %w: !floats, %y: !floats, %n: index, %s: !llvm.ptr) {
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    gpu.launch_func <%s : !llvm.ptr> @kernels::@matvec
        blocks in (%n, %c1, %c1) threads in (%c32, %c1, %c1)
        args(%x : !floats, %w : !floats, %y : !floats, %n : index)
    return
  }

  func.func @launchConvolution(%x: !floats, %w: !floats, %y: !floats, %n: index, %s: !llvm.ptr) {
    %c1 = arith.constant 1 : index
    %c9 = arith.constant 9 : index
    %c256 = arith.constant 256 : index
    %size = arith.muli %n, %n : index
    %blocks = arith.divui %size, %c256 : index
    gpu.launch_func <%s : !llvm.ptr> @kernels::@convolution
        blocks in (%blocks, %c1, %c1) threads in (%c256, %c1, %c1)
        args(%x : !floats, %w : !floats, %y : !floats, %size : index, %c9 : index)
    return
  }
}
