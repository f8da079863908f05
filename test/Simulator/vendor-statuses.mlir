// RUN: kl-run %s --device=sim --target=sm_90 | FileCheck %s -DCLUSTER=912
// RUN: kl-run %s --device=sim --target=gfx1250 | FileCheck %s -DCLUSTER=1054

// HIP's capture would lose a cluster.
// RUN: kl-run %S/../Execution/Graph/clusters.mlir --device=sim --target=gfx1250 --trace 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PLAIN --implicit-check-not=Capture
// PLAIN: hipLaunchKernelExC

gpu.module @kernels {
  gpu.func @small() kernel
      attributes {kl.no_cluster, kl.launch_bounds = #kl.launch_bounds<max_threads = 64>} {
    gpu.return
  }
}

func.func @try(%config: !kl.config) {
  %status = kl.launch @kernels::@small<<<%config>>>() : () -> i32
  vector.print %status : i32
  return
}

func.func @main() {
  // CHECK: {{^}}[[CLUSTER]]{{$}}
  %clustered = kl.configure grid(4) block(1) cluster(2)
  call @try(%clustered) : (!kl.config) -> ()
  // HIP itself would give the status of a kernel's fault.
  // CHECK-NEXT: {{^}}1{{$}}
  %large = kl.configure grid(1) block(16, 8)
  call @try(%large) : (!kl.config) -> ()
  return
}
