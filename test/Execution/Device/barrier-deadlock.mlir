// Half of a warp waits for a shuffle that the other half, at a barrier, never joins.
// CHIPS: sm_90
// SIMULATOR-ONLY: it hangs a GPU

gpu.module @kernels {
  gpu.func @stuck() kernel {
    %c1 = arith.constant 1 : i32
    %c16 = arith.constant 16 : index
    %thread = gpu.thread_id x
    %is_low = arith.cmpi ult, %thread, %c16 : index
    scf.if %is_low {
      %number = arith.index_cast %thread : index to i32
      %other, %in_range = kl.shuffle xor %number, %c1 : i32
      gpu.printf "%d\n", %other : i32
    }
    gpu.barrier
    gpu.return
  }
}

func.func @main() {
  %config = kl.configure grid(1) block(32)
  kl.launch @kernels::@stuck<<<%config>>>() : () -> ()
  kl.synchronize
  return
}
// FAILS: deadlock
