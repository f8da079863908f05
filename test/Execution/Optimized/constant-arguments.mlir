// Some arguments, sizes and dims move into the kernel. The rest must still line up.

gpu.module @kernels {
  gpu.func @show(%unused: i8, %byte: i8, %varies: i32, %x: memref<?x?xi32>, %half: f16,
                 %spare: memref<?x?xi32>, %zero: f64, %flag: i1) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %id = gpu.global_id x
    %is_first = arith.cmpi eq, %id, %c0 : index
    scf.if %is_first {
      %blocks = gpu.grid_dim x
      %threads = gpu.block_dim x
      %rows = memref.dim %x, %c0 : memref<?x?xi32>
      %columns = memref.dim %x, %c1 : memref<?x?xi32>
      %wide = arith.extsi %byte : i8 to i32
      %chosen = arith.select %flag, %wide, %varies : i32
      %double = arith.extf %half : f16 to f64
      gpu.printf "%lld of %lld, %lld x %lld: %d %d %g %g\n", %blocks, %threads, %rows, %columns,
          %chosen, %varies, %double, %zero : index, index, index, index, i32, i32, f64, f64
    }
    gpu.return
  }

  // Its constants would be invalid in the branch that they rule out.
  gpu.func @guarded(%width: i32, %step: index) kernel {
    %c0 = arith.constant 0 : index
    %end = gpu.block_dim x
    %id = gpu.thread_id x
    %is_used = arith.cmpi ult, %id, %step : index
    scf.if %is_used {
      scf.for %i = %c0 to %end step %step {
        %share = arith.divui %i, %step : index
        %sum = kl.warp_reduce add %width width(%width) : i32
        gpu.printf "%lld %d\n", %share, %sum : index, i32
      }
    }
    gpu.printf "skipped\n"
    gpu.return
  }
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %byte = arith.constant -3 : i8
  %first = arith.constant 10 : i32
  %second = arith.constant 20 : i32
  %half = arith.constant 1.5 : f16
  %plus = arith.constant 0.0 : f64
  %minus = arith.constant -0.0 : f64
  %flag = arith.constant true
  %square = kl.alloc(%c3, %c3) : memref<?x?xi32>
  %wide = kl.alloc(%c3, %c5) : memref<?x?xi32>
  %narrow = kl.configure grid(2) block(7)
  %broad = kl.configure grid(2) block(1024)
  kl.launch @kernels::@show<<<%narrow>>>(%byte, %byte, %first, %square, %half, %wide, %plus, %flag)
      : (i8, i8, i32, memref<?x?xi32>, f16, memref<?x?xi32>, f64, i1) -> ()
  kl.synchronize
  // OUT: 2 of 7, 3 x 3: -3 10 1.5 0
  kl.launch @kernels::@show<<<%broad>>>(%byte, %byte, %second, %wide, %half, %square, %minus, %flag)
      : (i8, i8, i32, memref<?x?xi32>, f16, memref<?x?xi32>, f64, i1) -> ()
  kl.synchronize
  // OUT: 2 of 1024, 3 x 5: -3 20 1.5 -0
  %single = kl.configure grid(1) block(1)
  kl.launch @kernels::@guarded<<<%single>>>(%first, %c0) : (i32, index) -> ()
  kl.synchronize
  // OUT: skipped
  return
}
