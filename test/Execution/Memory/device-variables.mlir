// Kernels share a module's variables, which keep their values between launches.

gpu.module @kernels {
  memref.global "private" @total : memref<i32> = dense<100>
  memref.global "private" constant @primes : memref<4xi32> = dense<[2, 3, 5, 7]>
  llvm.mlir.global internal @launches(0 : i32) {addr_space = 1 : i32} : i32

  gpu.func @add() kernel {
    %thread = gpu.thread_id x
    %primes = memref.get_global @primes : memref<4xi32>
    %total = memref.get_global @total : memref<i32>
    %prime = memref.load %primes[%thread] : memref<4xi32>
    %old = memref.atomic_rmw addi %prime, %total[] : (i32, memref<i32>) -> i32
    gpu.return
  }
  gpu.func @show() kernel {
    %one = arith.constant 1 : i32
    %total = memref.get_global @total : memref<i32>
    %launches = llvm.mlir.addressof @launches : !llvm.ptr<1>
    %value = memref.load %total[] : memref<i32>
    %count = llvm.atomicrmw add %launches, %one monotonic : !llvm.ptr<1>, i32
    gpu.printf "%d: %d\n", %count, %value : i32, i32
    gpu.return
  }
}

gpu.module @others {
  memref.global "private" @total : memref<i32> = dense<-1>

  gpu.func @show() kernel {
    %total = memref.get_global @total : memref<i32>
    %value = memref.load %total[] : memref<i32>
    gpu.printf "other: %d\n", %value : i32
    gpu.return
  }
}

func.func @main() {
  %one = kl.configure grid(1) block(1)
  %eight = kl.configure grid(2) block(4)
  kl.launch @kernels::@show<<<%one>>>() : () -> ()
  kl.synchronize
  kl.launch @kernels::@add<<<%eight>>>() : () -> ()
  kl.launch @kernels::@show<<<%one>>>() : () -> ()
  kl.synchronize
  kl.launch @others::@show<<<%one>>>() : () -> ()
  kl.synchronize
  return
}
// OUT: 0: 100
// OUT: 1: 134
// OUT: other: -1
