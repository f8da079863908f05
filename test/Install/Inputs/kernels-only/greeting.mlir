gpu.module @kernels {
  gpu.func @say(%number: i32) kernel {
    gpu.printf "hello %d\n", %number : i32
    gpu.return
  }
}

func.func @greet(%number: i32) {
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@say<<<%config>>>(%number) : (i32) -> ()
  kl.synchronize
  return
}
