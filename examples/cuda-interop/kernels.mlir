gpu.module @kernels {
  // main.cu launches this. To C++ it is `iota(float *, int64_t)`.
  gpu.func @iota(%x: memref<?xf32>) kernel attributes {kl.export} {
    %c0 = arith.constant 0 : index
    %id = gpu.global_id x
    %size = memref.dim %x, %c0 : memref<?xf32>
    %in_range = arith.cmpi ult, %id, %size : index
    scf.if %in_range {
      %number = arith.index_cast %id : index to i32
      %value = arith.sitofp %number : i32 to f32
      memref.store %value, %x[%id] : memref<?xf32>
    }
    gpu.return
  }

  // main.cu defines this.
  func.func private @square(!llvm.ptr, index) attributes {gpu.kernel}
}

func.func @square_all(%x: !llvm.ptr, %size: index, %stream: !kl.stream) {
  %threads = arith.constant 256 : index
  %blocks = arith.ceildivui %size, %threads : index
  %config = kl.configure grid(%blocks) block(%threads) stream(%stream)
  kl.launch @kernels::@square<<<%config>>>(%x, %size) : (!llvm.ptr, index) -> ()
  return
}
