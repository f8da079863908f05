// A fault surfaces in the status of the wait, not in that of the launch.
// CHIPS: sm_90

gpu.module @kernels {
  gpu.func @require(%limit: index) kernel {
    %thread = gpu.thread_id x
    %holds = arith.cmpi ult, %thread, %limit : index
    cf.assert %holds, "thread beyond the limit"
    gpu.return
  }
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %ok = arith.constant 0 : i32
  %config = kl.configure grid(1) block(1)
  %launched = kl.launch @kernels::@require<<<%config>>>(%c0) : (index) -> i32
  %waited = kl.synchronize -> i32
  %failed = arith.cmpi ne, %waited, %ok : i32
  vector.print %launched : i32
  vector.print %failed : i1
  return
}
// OUT: 0
// OUT: 1
