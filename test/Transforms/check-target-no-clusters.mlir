// RUN: kl-opt %s --split-input-file --kl-check-target=target=sm_90 -o /dev/null
// RUN: %fails kl-opt %s --split-input-file --kl-check-target=target=sm_89 | FileCheck %s -DCHIP=sm_89 -DOTHER="sm_90 or later"
// RUN: %fails kl-opt %s --split-input-file --kl-check-target=target=gfx942 | FileCheck %s -DCHIP=gfx942 -DOTHER=gfx1250

// CHECK-COUNT-4: error: {{.*}}[[CHIP]] has no clusters; target [[OTHER]], or do without them

func.func @at_launch() {
  %c = kl.configure grid(2) block(1) cluster(2)
  return
}

// -----

gpu.module @kernels {
  gpu.func @on_kernel() kernel attributes {kl.cluster_dims = #kl.cluster_dims<2>} { gpu.return }
  gpu.func @in_code() kernel {
    %id = gpu.cluster_block_id x
    kl.cluster_barrier
    gpu.return
  }
}
