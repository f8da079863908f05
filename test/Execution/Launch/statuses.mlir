// A bad launch gives a status and does not run, and the next good one still does.

gpu.module @kernels {
  gpu.func @shape() kernel {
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

func.func @try(%blocks: index, %threads: index, %bytes: index) {
  %config = kl.configure grid(%blocks) block(%threads) shared(%bytes)
  %status = kl.launch @kernels::@shape<<<%config>>>() : () -> i32
  %ok = arith.constant 0 : i32
  %failed = arith.cmpi ne, %status, %ok : i32
  kl.synchronize
  vector.print str "failed: "
  vector.print %failed : i1
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1025 = arith.constant 1025 : index
  %megabyte = arith.constant 1048576 : index
  call @try(%c2, %c1025, %c0) : (index, index, index) -> ()
  call @try(%c2, %c0, %c0) : (index, index, index) -> ()
  call @try(%c2, %c2, %megabyte) : (index, index, index) -> ()
  call @try(%c2, %c2, %c0) : (index, index, index) -> ()
  %waited = kl.synchronize -> i32
  vector.print %waited : i32
  return
}
// OUT: failed: 1
// OUT: failed: 1
// OUT: failed: 1
// OUT: 2 blocks of 2
// OUT: failed: 0
// OUT: 0
