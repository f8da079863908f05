// A launch that fails while it is captured names its kernel.

gpu.module @kernels {
  gpu.func @wide() kernel { gpu.return }
}

func.func private @step(%threads: index) {
  kl.graph {
    %config = kl.configure grid(1) block(%threads)
    kl.launch @kernels::@wide<<<%config>>>() : () -> ()
  }
  kl.synchronize
  vector.print %threads : index
  return
}

func.func @main() {
  %few = arith.constant 32 : index
  %too_many = arith.constant 5000 : index
  call @step(%few) : (index) -> ()
  call @step(%too_many) : (index) -> ()
  return
}
// OUT: 32
// FAILS: wide' failed
