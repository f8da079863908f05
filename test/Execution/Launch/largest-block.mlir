// A kernel with no bounds takes 1024 threads on AMD too, where LLVM's default is 256.
// CHIPS: sm_90 gfx90a gfx942 gfx1030 gfx1100 gfx1201:wave64 gfx1250

gpu.module @kernels {
  gpu.func @count(%total: memref<i32>) kernel {
    %one = arith.constant 1 : i32
    %old = memref.atomic_rmw addi %one, %total[] : (i32, memref<i32>) -> i32
    gpu.return
  }
}

func.func @count(%x: index, %y: index) {
  %zero = arith.constant 0 : i32
  %total = kl.alloc() : memref<i32>
  %host = memref.alloca() : memref<i32>
  kl.memset %total, %zero : memref<i32>, i32
  %config = kl.configure grid(3) block(%x, %y)
  kl.launch @kernels::@count<<<%config>>>(%total) : (memref<i32>) -> ()
  kl.memcpy %host, %total : memref<i32>, memref<i32>
  kl.free %total : memref<i32>
  kl.synchronize
  %count = memref.load %host[] : memref<i32>
  vector.print %count : i32
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c1024 = arith.constant 1024 : index
  call @count(%c1024, %c1) : (index, index) -> ()
  call @count(%c1, %c1024) : (index, index) -> ()
  return
}
// OUT: 3072
// OUT: 3072
