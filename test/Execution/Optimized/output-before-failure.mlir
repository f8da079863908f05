// What a blocking launch printed appears, although its wait was merged with that of
// a launch which fails.

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @speak() kernel {
      gpu.printf "ran\n"
      gpu.return
    }
  }

  func.func private @launch(%threads: index) {
    %c1 = arith.constant 1 : index
    gpu.launch_func @kernels::@speak blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
    gpu.launch_func @kernels::@speak blocks in (%c1, %c1, %c1) threads in (%threads, %c1, %c1)
    return
  }

  func.func @main() {
    %too_many = arith.constant 5000 : index
    call @launch(%too_many) : (index) -> ()
    return
  }
}
// OUT: ran
// FAILS: speak' failed
