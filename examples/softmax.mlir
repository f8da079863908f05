// A row softmax, with one warp for each row, checked against the host.
//
//   kl-run examples/softmax.mlir

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // Five exchanges leave every lane with the largest value of all 32.
    func.func @warp_max(%mine: f32) -> f32 {
      %c0 = arith.constant 0 : i32
      %c1 = arith.constant 1 : i32
      %c5 = arith.constant 5 : i32
      %all = scf.for %step = %c0 to %c5 step %c1 iter_args(%v = %mine) -> f32 : i32 {
        %distance = arith.shli %c1, %step : i32
        %other, %in_range = kl.shuffle xor %v, %distance : f32
        %larger = arith.maxnumf %v, %other : f32
        scf.yield %larger : f32
      }
      return %all : f32
    }

    gpu.func @softmax_rows(%x: memref<?x?xf32>, %y: memref<?x?xf32>) kernel
        attributes {kl.launch_bounds = #kl.launch_bounds<max_threads = 32>} {
      %c1 = arith.constant 1 : index
      %c32 = arith.constant 32 : index
      %zero = arith.constant 0.0 : f32
      %lowest = arith.constant 0xFF800000 : f32
      %row = gpu.block_id x
      %lane = gpu.thread_id x
      %columns = memref.dim %x, %c1 : memref<?x?xf32>

      %lane_max = scf.for %j = %lane to %columns step %c32 iter_args(%m = %lowest) -> f32 {
        %v = memref.load %x[%row, %j] : memref<?x?xf32>
        %larger = arith.maxnumf %m, %v : f32
        scf.yield %larger : f32
      }
      %max = func.call @warp_max(%lane_max) : (f32) -> f32

      %lane_sum = scf.for %j = %lane to %columns step %c32 iter_args(%s = %zero) -> f32 {
        %v = memref.load %x[%row, %j] : memref<?x?xf32>
        %shifted = arith.subf %v, %max : f32
        %e = math.exp %shifted : f32
        memref.store %e, %y[%row, %j] : memref<?x?xf32>
        %more = arith.addf %s, %e : f32
        scf.yield %more : f32
      }
      // The same five exchanges, as one op.
      %sum = kl.warp_reduce add %lane_sum : f32

      scf.for %j = %lane to %columns step %c32 {
        %e = memref.load %y[%row, %j] : memref<?x?xf32>
        %p = arith.divf %e, %sum : f32
        memref.store %p, %y[%row, %j] : memref<?x?xf32>
      }
      gpu.return
    }
  }

  func.func @softmax(%x: memref<?x?xf32>, %y: memref<?x?xf32>, %s: !kl.stream) {
    %c0 = arith.constant 0 : index
    %rows = memref.dim %x, %c0 : memref<?x?xf32>
    %config = kl.configure grid(%rows) block(32) stream(%s)
    kl.launch @kernels::@softmax_rows<<<%config>>>(%x, %y)
        : (memref<?x?xf32>, memref<?x?xf32>) -> ()
    return
  }

  // Counts the elements of a row that stray from a softmax done in f64.
  func.func private @count_errors(%x: memref<?x?xf32>, %y: memref<?x?xf32>,
                                  %row: index) -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %none = arith.constant 0 : i32
    %zero = arith.constant 0.0 : f64
    %tolerance = arith.constant 1.0e-5 : f64
    %columns = memref.dim %x, %c1 : memref<?x?xf32>
    %sum = scf.for %j = %c0 to %columns step %c1 iter_args(%s = %zero) -> f64 {
      %v = memref.load %x[%row, %j] : memref<?x?xf32>
      %wide = arith.extf %v : f32 to f64
      %e = math.exp %wide : f64
      %more = arith.addf %s, %e : f64
      scf.yield %more : f64
    }
    %errors = scf.for %j = %c0 to %columns step %c1 iter_args(%n = %none) -> i32 {
      %v = memref.load %x[%row, %j] : memref<?x?xf32>
      %wide = arith.extf %v : f32 to f64
      %e = math.exp %wide : f64
      %expected = arith.divf %e, %sum : f64
      %got = memref.load %y[%row, %j] : memref<?x?xf32>
      %got_wide = arith.extf %got : f32 to f64
      %difference = arith.subf %got_wide, %expected : f64
      %distance = math.absf %difference : f64
      %allowed = arith.mulf %expected, %tolerance : f64
      %wrong = arith.cmpf ugt, %distance, %allowed : f64
      %count = arith.extui %wrong : i1 to i32
      %more = arith.addi %n, %count : i32
      scf.yield %more : i32
    }
    return %errors : i32
  }

  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %none = arith.constant 0 : i32
    %scale = arith.constant 4.0 : f32
    %rows = arith.constant 128 : index
    %columns = arith.constant 1000 : index
    %x = memref.alloc(%rows, %columns) : memref<?x?xf32>
    %y = memref.alloc(%rows, %columns) : memref<?x?xf32>
    scf.parallel (%i, %j) = (%c0, %c0) to (%rows, %columns) step (%c1, %c1) {
      %position = affine.apply affine_map<(i, j) -> (i * 1000 + j)>(%i, %j)
      %number = arith.index_cast %position : index to i32
      %angle = arith.sitofp %number : i32 to f32
      %wave = math.sin %angle : f32
      %v = arith.mulf %wave, %scale : f32
      memref.store %v, %x[%i, %j] : memref<?x?xf32>
    }

    %s = kl.stream_create
    %device_x = kl.alloc(%rows, %columns) stream(%s) : memref<?x?xf32>
    %device_y = kl.alloc(%rows, %columns) stream(%s) : memref<?x?xf32>
    kl.memcpy %device_x, %x stream(%s) : memref<?x?xf32>, memref<?x?xf32>
    func.call @softmax(%device_x, %device_y, %s)
        : (memref<?x?xf32>, memref<?x?xf32>, !kl.stream) -> ()
    kl.memcpy %y, %device_y stream(%s) : memref<?x?xf32>, memref<?x?xf32>
    kl.free %device_x stream(%s) : memref<?x?xf32>
    kl.free %device_y stream(%s) : memref<?x?xf32>
    kl.synchronize stream(%s)
    kl.stream_destroy %s

    %errors = scf.for %i = %c0 to %rows step %c1 iter_args(%n = %none) -> i32 {
      %in_row = func.call @count_errors(%x, %y, %i)
          : (memref<?x?xf32>, memref<?x?xf32>, index) -> i32
      %more = arith.addi %n, %in_row : i32
      scf.yield %more : i32
    }
    %right = arith.cmpi eq, %errors, %none : i32
    cf.assert %right, "the softmax differs from the host's"
    vector.print str "softmax: 128 x 1000 values match the host\n"
    memref.dealloc %x : memref<?x?xf32>
    memref.dealloc %y : memref<?x?xf32>
    return
  }
}
