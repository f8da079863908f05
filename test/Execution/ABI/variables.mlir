// The host reads and writes device and constant variables.

gpu.module @kernels {
  memref.global "private" @sums : memref<2xi32> = dense<[10, 20]>
  memref.global "private" @weights : memref<2xi32, 4> = dense<1>
  llvm.mlir.global internal @bias(100 : i32) {addr_space = 4 : i32} : i32
  memref.global "private" @unused_on_device : memref<2xi32> = dense<[7, 8]>

  gpu.func @accumulate() kernel {
    %id = gpu.thread_id x
    %sums = memref.get_global @sums : memref<2xi32>
    %weights = memref.get_global @weights : memref<2xi32, 4>
    %bias_at = llvm.mlir.addressof @bias : !llvm.ptr<4>
    %bias = llvm.load %bias_at : !llvm.ptr<4> -> i32
    %weight = memref.load %weights[%id] : memref<2xi32, 4>
    %old = memref.load %sums[%id] : memref<2xi32>
    %scaled = arith.muli %old, %weight : i32
    %new = arith.addi %scaled, %bias : i32
    memref.store %new, %sums[%id] : memref<2xi32>
    gpu.return
  }
}

// A module of variables alone, with a name that the other has too.
gpu.module @data {
  memref.global "private" @sums : memref<2xi32> = dense<[-1, -2]>
}

memref.global "private" constant @new_weights : memref<2xi32> = dense<[2, 3]>

func.func private @show(%device: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %host = memref.alloca() : memref<2xi32>
  kl.memcpy %host, %device : memref<2xi32>, memref<2xi32>
  kl.synchronize
  %values = vector.load %host[%c0] : memref<2xi32>, vector<2xi32>
  vector.print %values : vector<2xi32>
  return
}

func.func @main() {
  %zero = arith.constant 0 : i32
  %config = kl.configure grid(1) block(2)
  %sums = kl.variable @kernels::@sums : memref<2xi32>
  %weights = kl.variable @kernels::@weights : memref<2xi32>
  %bias = kl.variable @kernels::@bias : memref<i32>
  kl.launch @kernels::@accumulate<<<%config>>>() : () -> ()
  call @show(%sums) : (memref<2xi32>) -> ()
  // OUT: ( 110, 120 )

  // The kernel must not have taken the initial values for constants.
  %new_weights = memref.get_global @new_weights : memref<2xi32>
  kl.memcpy %weights, %new_weights : memref<2xi32>, memref<2xi32>
  kl.memset %bias, %zero : memref<i32>, i32
  kl.launch @kernels::@accumulate<<<%config>>>() : () -> ()
  call @show(%sums) : (memref<2xi32>) -> ()
  // OUT: ( 220, 360 )

  %unused = kl.variable @kernels::@unused_on_device : memref<2xi32>
  %other = kl.variable @data::@sums : memref<2xi32>
  call @show(%unused) : (memref<2xi32>) -> ()
  call @show(%other) : (memref<2xi32>) -> ()
  // OUT: ( 7, 8 )
  // OUT: ( -1, -2 )
  return
}
