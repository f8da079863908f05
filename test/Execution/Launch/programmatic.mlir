// A programmatic launch is an ordinary one on chips that cannot start it early.
// CHIPS: sm_80 sm_90 gfx942 gfx1250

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

func.func @main() {
  %s = kl.stream_create
  %a = kl.configure grid(2) block(8) stream(%s)
  %b = kl.configure grid(3) block(16) stream(%s) programmatic
  kl.launch @kernels::@shape<<<%a>>>() : () -> ()
  kl.launch @kernels::@shape<<<%b>>>() : () -> ()
  kl.synchronize stream(%s)
  kl.stream_destroy %s
  return
}
// OUT-ANY: 2 blocks of 8
// OUT-ANY: 3 blocks of 16
