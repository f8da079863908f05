// A grid with no blocks succeeds and runs nothing.

gpu.module @kernels {
  gpu.func @speak() kernel {
    gpu.printf "ran\n"
    gpu.return
  }
}

func.func @launch(%x: index, %y: index, %z: index) {
  %config = kl.configure grid(%x, %y, %z) block(1)
  %status = kl.launch @kernels::@speak<<<%config>>>() : () -> i32
  kl.synchronize
  vector.print %status : i32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %empty = kl.configure grid(0) block(1)
  kl.launch @kernels::@speak<<<%empty>>>() : () -> ()
  gpu.launch_func @kernels::@speak blocks in (%c0, %c1, %c1) threads in (%c1, %c1, %c1)
  call @launch(%c0, %c1, %c1) : (index, index, index) -> ()
  call @launch(%c1, %c0, %c1) : (index, index, index) -> ()
  call @launch(%c1, %c1, %c0) : (index, index, index) -> ()
  call @launch(%c1, %c1, %c1) : (index, index, index) -> ()
  return
}
// OUT: 0
// OUT: 0
// OUT: 0
// OUT: ran
// OUT: 0
