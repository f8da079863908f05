// Clusters that the compiler could not see are refused at the launch.
// CHIPS: sm_90 gfx1250
// GPUS: sm_90 sm_100 sm_120

gpu.module @kernels {
  gpu.func @any() kernel {
    gpu.return
  }
  gpu.func @never() kernel attributes {kl.no_cluster} {
    gpu.return
  }
  gpu.func @pairs() kernel attributes {kl.cluster_dims = #kl.cluster_dims<2>} {
    gpu.return
  }
}

func.func @report(%status: i32) {
  %ok = arith.constant 0 : i32
  %failed = arith.cmpi ne, %status, %ok : i32
  kl.synchronize
  vector.print str "failed: "
  vector.print %failed : i1
  return
}

func.func @try_any(%config: !kl.config) {
  %status = kl.launch @kernels::@any<<<%config>>>() : () -> i32
  call @report(%status) : (i32) -> ()
  return
}

func.func @try_never(%config: !kl.config) {
  %status = kl.launch @kernels::@never<<<%config>>>() : () -> i32
  call @report(%status) : (i32) -> ()
  return
}

func.func @try_pairs(%config: !kl.config) {
  %status = kl.launch @kernels::@pairs<<<%config>>>() : () -> i32
  call @report(%status) : (i32) -> ()
  return
}

func.func @main() {
  %plain = kl.configure grid(4) block(1)
  %odd = kl.configure grid(3) block(1)
  %of_2 = kl.configure grid(4) block(1) cluster(2)
  %of_4 = kl.configure grid(4) block(1) cluster(4)
  call @try_never(%plain) : (!kl.config) -> ()
  // OUT: failed: 0
  call @try_never(%of_2) : (!kl.config) -> ()
  // OUT: failed: 1
  call @try_pairs(%plain) : (!kl.config) -> ()
  // OUT: failed: 0
  call @try_pairs(%of_2) : (!kl.config) -> ()
  // OUT: failed: 0
  call @try_pairs(%of_4) : (!kl.config) -> ()
  // OUT: failed: 1
  call @try_pairs(%odd) : (!kl.config) -> ()
  // OUT: failed: 1
  call @try_any(%of_4) : (!kl.config) -> ()
  // OUT: failed: 0

  %c3 = arith.constant 3 : index
  %c32 = arith.constant 32 : index
  %wraps_to_2 = arith.constant 0x100000002 : index
  call @try_size(%c3) : (index) -> ()
  // OUT: failed: 1
  call @try_size(%c32) : (index) -> ()
  // OUT: failed: 1
  call @try_size(%wraps_to_2) : (index) -> ()
  // OUT: failed: 1
  return
}

func.func @try_size(%size: index) {
  %config = kl.configure grid(32) block(1) cluster(%size)
  call @try_any(%config) : (!kl.config) -> ()
  return
}
