// The kernels that host.cpp launches.

!tile = memref<8192xi32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @nothing() kernel {
    gpu.return
  }

  gpu.func @bounded() kernel
      attributes {kl.launch_bounds = #kl.launch_bounds<max_threads = 128>} {
    gpu.return
  }

  gpu.func @trap() kernel {
    llvm.intr.trap
    gpu.return
  }

  gpu.func @increment(%words: memref<1xi32>) kernel {
    %c0 = arith.constant 0 : index
    %one = arith.constant 1 : i32
    %old = memref.load %words[%c0] : memref<1xi32> // <load>
    %new = arith.addi %old, %one : i32
    memref.store %new, %words[%c0] : memref<1xi32> // <store>
    gpu.return
  }

  llvm.func @raiseFlag(%flag: !llvm.ptr) attributes {gpu.kernel} {
    %one = llvm.mlir.constant(1 : i32) : i32
    llvm.store %one, %flag atomic release {alignment = 4} : i32, !llvm.ptr
    llvm.return
  }

  llvm.func @awaitFlag(%flag: !llvm.ptr) attributes {gpu.kernel} {
    %zero = llvm.mlir.constant(0 : i32) : i32
    llvm.br ^poll
  ^poll:
    %seen = llvm.load %flag atomic acquire {alignment = 4} : !llvm.ptr -> i32
    %is_clear = llvm.icmp "eq" %seen, %zero : i32
    llvm.cond_br %is_clear, ^poll, ^done
  ^done:
    llvm.return
  }

  // Each block has 32 KiB of shared memory, and threads that wait.
  gpu.func @countThreads(%total: memref<i32>) workgroup(%tile: !tile) kernel {
    %one = arith.constant 1 : i32
    %thread = gpu.thread_id x
    memref.store %one, %tile[%thread] : !tile
    gpu.barrier
    %amount = memref.load %tile[%thread] : !tile
    %old = memref.atomic_rmw addi %amount, %total[] : (i32, memref<i32>) -> i32
    gpu.return
  }
}
