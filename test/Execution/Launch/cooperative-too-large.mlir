// No device keeps a million blocks resident at once.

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

func.func @try(%config: !kl.config) {
  %status = kl.launch @kernels::@shape<<<%config>>>() : () -> i32
  %ok = arith.constant 0 : i32
  %failed = arith.cmpi ne, %status, %ok : i32
  kl.synchronize
  vector.print str "failed: "
  vector.print %failed : i1
  return
}

func.func @main() {
  %large = kl.configure grid(1000000) block(256) cooperative
  %small = kl.configure grid(2) block(256) cooperative
  call @try(%large) : (!kl.config) -> ()
  call @try(%small) : (!kl.config) -> ()
  return
}
// OUT: failed: 1
// OUT: 2 blocks of 256
// OUT: failed: 0
