// Every name here is used twice, and each launch reaches the kernel beside it.

gpu.module @kernels {
  gpu.func @speak() kernel {
    %threads = gpu.block_dim x
    gpu.printf "top, %lld\n", %threads : index
    gpu.return
  }
}

gpu.module @others {
  gpu.func @speak() kernel {
    gpu.printf "top's other\n"
    gpu.return
  }
}

module @outer {
  gpu.module @kernels {
    gpu.func @speak() kernel {
      gpu.printf "outer\n"
      gpu.return
    }
  }
  module @inner {
    gpu.module @kernels {
      gpu.func @speak() kernel {
        %blocks = gpu.grid_dim y
        gpu.printf "inner, %lld\n", %blocks : index
        gpu.return
      }
    }
  }
  func.func private @launch(%config: !kl.config) {
    kl.launch @kernels::@speak<<<%config>>>() : () -> ()
    kl.synchronize
    return
  }
  func.func @run_outer(%config: !kl.config) {
    call @launch(%config) : (!kl.config) -> ()
    return
  }
}

func.func private @run_outer(!kl.config)

func.func private @launch(%config: !kl.config) {
  kl.launch @kernels::@speak<<<%config>>>() : () -> ()
  kl.synchronize
  return
}

func.func @main() {
  %one = kl.configure grid(1) block(1)
  %two = kl.configure grid(1, 2) block(1)
  call @launch(%one) : (!kl.config) -> ()
  kl.launch @others::@speak<<<%one>>>() : () -> ()
  kl.synchronize
  call @run_outer(%one) : (!kl.config) -> ()
  %inner = kl.kernel_ref @outer::@inner::@kernels::@speak : !kl.kernel<()>
  kl.launch %inner<<<%two>>>() : () -> ()
  kl.synchronize
  kl.launch @outer::@kernels::@speak<<<%one>>>() : () -> ()
  kl.synchronize
  return
}
// OUT: top, 1
// OUT: top's other
// OUT: outer
// OUT: inner, 2
// OUT: inner, 2
// OUT: outer
