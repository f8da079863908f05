// `activemask` may miss lanes that have yet to reconverge, so it is the last resort.
// RUN: kl-compile %s --target=sm_90 --emit=ptx | FileCheck %s

gpu.module @kernels {
  // CHECK-LABEL: .entry all_threads_alike
  // CHECK-NOT: activemask
  // CHECK: redux.sync
  // CHECK-NOT: activemask
  gpu.func @all_threads_alike(%x: memref<?xi32>) kernel {
    %c0 = arith.constant 0 : index
    %thread = gpu.thread_id x
    %block = gpu.block_id x
    %blocks = gpu.grid_dim x
    %count = memref.dim %x, %c0 : memref<?xi32>
    scf.for %row = %block to %count step %blocks {
      %is_later = arith.cmpi ne, %row, %c0 : index
      scf.if %is_later {
        %own = memref.load %x[%thread] : memref<?xi32>
        %sum = gpu.subgroup_reduce add %own : (i32) -> i32
        %first = gpu.subgroup_broadcast %sum, first_active_lane : i32
        memref.store %first, %x[%row] : memref<?xi32>
      }
    }
    gpu.return
  }

  // CHECK-LABEL: .entry trips_by_thread
  // CHECK: activemask
  gpu.func @trips_by_thread(%x: memref<?xi32>, %count: index, %step: index) kernel {
    %thread = gpu.thread_id x
    %start = arith.addi %thread, %step : index
    scf.for %i = %start to %count step %step {
      %own = memref.load %x[%i] : memref<?xi32>
      %sum = gpu.subgroup_reduce add %own : (i32) -> i32
      memref.store %sum, %x[%i] : memref<?xi32>
    }
    gpu.return
  }
}
