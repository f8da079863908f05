// A failed assertion in a kernel shows its message and fails the wait.

gpu.module @kernels {
  gpu.func @require(%limit: index) kernel {
    %thread = gpu.thread_id x
    %holds = arith.cmpi ult, %thread, %limit : index
    cf.assert %holds, "thread beyond the limit"
    gpu.return
  }
}

func.func @main() {
  %c39 = arith.constant 39 : index
  %c40 = arith.constant 40 : index
  %config = kl.configure grid(1) block(40)
  kl.launch @kernels::@require<<<%config>>>(%c40) : (index) -> ()
  kl.synchronize
  vector.print str "held\n"
  kl.launch @kernels::@require<<<%config>>>(%c39) : (index) -> ()
  kl.synchronize
  vector.print str "held again\n"
  return
}
// OUT: held
// FAILS: thread beyond the limit
