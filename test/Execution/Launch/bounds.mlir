// A launch beyond its kernel's bounds fails, even if only known at run time.

gpu.module @kernels {
  gpu.func @shape() kernel
      attributes {kl.launch_bounds = #kl.launch_bounds<max_threads = 128, min_blocks = 2>} {
    %c0 = arith.constant 0 : index
    %id = gpu.global_id x
    %is_first = arith.cmpi eq, %id, %c0 : index
    scf.if %is_first {
      %blocks = gpu.grid_dim x
      %threads = gpu.block_dim x
      gpu.printf "%lld blocks of %lld\n", %blocks, %threads : index, index
    }
    gpu.return
  }
}

func.func @try(%threads: index) {
  %config = kl.configure grid(1) block(%threads)
  %status = kl.launch @kernels::@shape<<<%config>>>() : () -> i32
  %ok = arith.constant 0 : i32
  %failed = arith.cmpi ne, %status, %ok : i32
  kl.synchronize
  vector.print str "failed: "
  vector.print %failed : i1
  return
}

func.func @main() {
  %c128 = arith.constant 128 : index
  %c129 = arith.constant 129 : index
  call @try(%c129) : (index) -> ()
  call @try(%c128) : (index) -> ()
  return
}
// OUT: failed: 1
// OUT: 1 blocks of 128
// OUT: failed: 0
