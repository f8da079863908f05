// Without a status result, a failed launch names its kernel and ends the program.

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

func.func @launch(%blocks: index) {
  %config = kl.configure grid(%blocks) block(1)
  kl.launch @kernels::@shape<<<%config>>>() : () -> ()
  return
}

func.func @main() {
  %negative = arith.constant -1 : index
  vector.print str "before\n"
  call @launch(%negative) : (index) -> ()
  vector.print str "after\n"
  return
}
// OUT: before
// FAILS: shape' failed
