// RUN: kl-opt %s --kl-specialize-kernels=keep-locations | sed 's/memref<4xi32>/!buffer/g' | FileCheck %s

!buffer = memref<4xi32>

gpu.module @m {
  memref.global "private" @variable : !buffer = dense<0>
  func.func private @unknown()

  // CHECK: @two_allocations(%arg0: !buffer {llvm.align = 16 : i64, llvm.noalias}, %arg1: !buffer {llvm.align = 16 : i64, llvm.noalias})
  gpu.func @two_allocations(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // An argument or a global exists before the function allocates.
  // CHECK: @older_argument(%arg0: !buffer {llvm.noalias}, %arg1: !buffer {llvm.align = 16 : i64, llvm.noalias})
  gpu.func @older_argument(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // In these, the two may be one buffer.
  // CHECK: @one_allocation(%arg0: !buffer {llvm.align = 16 : i64}, %arg1: !buffer {llvm.align = 16 : i64})
  gpu.func @one_allocation(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // CHECK: @one_bad_launch(%arg0: !buffer {llvm.align = 16 : i64}, %arg1: !buffer {llvm.align = 16 : i64})
  gpu.func @one_bad_launch(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // CHECK: @two_arguments(%arg0: !buffer, %arg1: !buffer)
  gpu.func @two_arguments(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // CHECK: @view_of_other(%arg0: !buffer, %arg1: !buffer {llvm.align = 16 : i64})
  gpu.func @view_of_other(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // CHECK: @selected(%arg0: !buffer, %arg1: !buffer {llvm.align = 16 : i64})
  gpu.func @selected(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // CHECK: @returned(%arg0: !buffer, %arg1: !buffer {llvm.align = 16 : i64})
  gpu.func @returned(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // CHECK: @loaded(%arg0: !buffer, %arg1: !buffer {llvm.align = 16 : i64})
  gpu.func @loaded(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // CHECK: @carried(%arg0: !buffer, %arg1: !buffer {llvm.align = 16 : i64})
  gpu.func @carried(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // Across these, another thread may have changed the written buffer.
  // CHECK: @barrier(%arg0: !buffer {llvm.align = 16 : i64, llvm.noalias}, %arg1: !buffer {llvm.align = 16 : i64})
  gpu.func @barrier(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    gpu.barrier
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // CHECK: @sync_warp(%arg0: !buffer {llvm.align = 16 : i64, llvm.noalias}, %arg1: !buffer {llvm.align = 16 : i64})
  gpu.func @sync_warp(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    kl.sync_warp
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // CHECK: @reduction(%arg0: !buffer {llvm.align = 16 : i64, llvm.noalias}, %arg1: !buffer {llvm.align = 16 : i64})
  gpu.func @reduction(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    %sum = kl.warp_reduce add %v : i32
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // These may wait for other blocks or kernels, or reach any memory.
  // CHECK: @grid_barrier(%arg0: !buffer {llvm.align = 16 : i64}, %arg1: !buffer {llvm.align = 16 : i64})
  gpu.func @grid_barrier(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    kl.grid_barrier
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // CHECK: @cluster_barrier(%arg0: !buffer {llvm.align = 16 : i64}, %arg1: !buffer {llvm.align = 16 : i64})
  gpu.func @cluster_barrier(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    kl.cluster_barrier
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // CHECK: @dependency(%arg0: !buffer {llvm.align = 16 : i64}, %arg1: !buffer {llvm.align = 16 : i64})
  gpu.func @dependency(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    kl.dependency_wait
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // CHECK: @fence(%arg0: !buffer {llvm.align = 16 : i64}, %arg1: !buffer {llvm.align = 16 : i64})
  gpu.func @fence(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    llvm.fence acquire
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // CHECK: @ticket(%arg0: !buffer {llvm.align = 16 : i64}, %arg1: !buffer {llvm.align = 16 : i64})
  gpu.func @ticket(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    %ticket = memref.atomic_rmw addi %v, %to[%i] : (i32, !buffer) -> i32
    memref.store %ticket, %to[%i] : !buffer
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // CHECK: @call(%arg0: !buffer {llvm.align = 16 : i64}, %arg1: !buffer {llvm.align = 16 : i64})
  gpu.func @call(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    func.call @unknown() : () -> ()
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // CHECK: @address(%arg0: !buffer {llvm.align = 16 : i64}, %arg1: !buffer {llvm.align = 16 : i64})
  gpu.func @address(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    %bits = arith.extui %v : i32 to i64
    %p = llvm.inttoptr %bits : i64 to !llvm.ptr
    llvm.store %v, %p : i32, !llvm.ptr
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // CHECK: @either(%arg0: !buffer {llvm.align = 16 : i64}, %arg1: !buffer {llvm.align = 16 : i64})
  gpu.func @either(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    %p = arith.trunci %v : i32 to i1
    %either = arith.select %p, %from, %to : !buffer
    memref.store %v, %either[%i] : !buffer
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // An argument may be the variable that the kernel writes.
  // CHECK: @writes_variable(%arg0: !buffer, %arg1: !buffer {llvm.align = 16 : i64, llvm.noalias})
  gpu.func @writes_variable(%from: !buffer, %to: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %from[%i] : !buffer
    %own = memref.get_global @variable : !buffer
    memref.store %v, %own[%i] : !buffer
    memref.store %v, %to[%i] : !buffer
    gpu.return
  }

  // Buffers that are only read may overlap.
  // CHECK: @only_reads(%arg0: !buffer {llvm.noalias}, %arg1: !buffer {llvm.noalias})
  gpu.func @only_reads(%x: !buffer, %y: !buffer) kernel {
    %i = gpu.thread_id x
    %v = memref.load %x[%i] : !buffer
    %w = memref.load %y[%i] : !buffer
    gpu.printf "%d %d", %v, %w : i32, i32
    gpu.return
  }
}

memref.global "private" @global : !buffer = dense<0>
func.func private @identity(!buffer) -> !buffer

func.func @launch(%c: !kl.config, %given: !buffer, %other: !buffer, %slot: memref<!buffer>, %p: i1) {
  %a = kl.alloc() : !buffer
  %b = kl.alloc() : !buffer
  %global = memref.get_global @global : !buffer
  %view = memref.reinterpret_cast %a to offset: [0], sizes: [4], strides: [1] : !buffer to !buffer
  %selected = arith.select %p, %a, %b : !buffer
  %returned = call @identity(%a) : (!buffer) -> !buffer
  %loaded = memref.load %slot[] : memref<!buffer>
  kl.launch @m::@two_allocations<<<%c>>>(%a, %b) : (!buffer, !buffer) -> ()
  kl.launch @m::@older_argument<<<%c>>>(%given, %b) : (!buffer, !buffer) -> ()
  kl.launch @m::@older_argument<<<%c>>>(%global, %b) : (!buffer, !buffer) -> ()
  kl.launch @m::@one_allocation<<<%c>>>(%a, %a) : (!buffer, !buffer) -> ()
  kl.launch @m::@one_bad_launch<<<%c>>>(%a, %b) : (!buffer, !buffer) -> ()
  kl.launch @m::@one_bad_launch<<<%c>>>(%a, %a) : (!buffer, !buffer) -> ()
  kl.launch @m::@two_arguments<<<%c>>>(%given, %other) : (!buffer, !buffer) -> ()
  kl.launch @m::@view_of_other<<<%c>>>(%view, %a) : (!buffer, !buffer) -> ()
  kl.launch @m::@selected<<<%c>>>(%selected, %a) : (!buffer, !buffer) -> ()
  kl.launch @m::@returned<<<%c>>>(%returned, %a) : (!buffer, !buffer) -> ()
  kl.launch @m::@loaded<<<%c>>>(%loaded, %a) : (!buffer, !buffer) -> ()
  kl.launch @m::@barrier<<<%c>>>(%a, %b) : (!buffer, !buffer) -> ()
  kl.launch @m::@sync_warp<<<%c>>>(%a, %b) : (!buffer, !buffer) -> ()
  kl.launch @m::@reduction<<<%c>>>(%a, %b) : (!buffer, !buffer) -> ()
  kl.launch @m::@grid_barrier<<<%c>>>(%a, %b) : (!buffer, !buffer) -> ()
  kl.launch @m::@cluster_barrier<<<%c>>>(%a, %b) : (!buffer, !buffer) -> ()
  kl.launch @m::@dependency<<<%c>>>(%a, %b) : (!buffer, !buffer) -> ()
  kl.launch @m::@fence<<<%c>>>(%a, %b) : (!buffer, !buffer) -> ()
  kl.launch @m::@ticket<<<%c>>>(%a, %b) : (!buffer, !buffer) -> ()
  kl.launch @m::@call<<<%c>>>(%a, %b) : (!buffer, !buffer) -> ()
  kl.launch @m::@address<<<%c>>>(%a, %b) : (!buffer, !buffer) -> ()
  kl.launch @m::@either<<<%c>>>(%a, %b) : (!buffer, !buffer) -> ()
  kl.launch @m::@writes_variable<<<%c>>>(%given, %b) : (!buffer, !buffer) -> ()
  kl.launch @m::@only_reads<<<%c>>>(%given, %given) : (!buffer, !buffer) -> ()
  cf.br ^next(%a : !buffer)
^next(%carried: !buffer):
  kl.launch @m::@carried<<<%c>>>(%carried, %a) : (!buffer, !buffer) -> ()
  return
}
