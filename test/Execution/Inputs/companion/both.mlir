func.func private @launch_from_cuda()

gpu.module @kernels {
  gpu.func @speak() kernel {
    gpu.printf "from MLIR\n"
    gpu.return
  }
}

func.func @main() {
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@speak<<<%config>>>() : () -> ()
  call @launch_from_cuda() : () -> ()
  kl.synchronize
  return
}
// OUT: from MLIR
