// RUN: kl-opt %s --convert-kl-to-nvvm | FileCheck %s --check-prefixes=CHECK,NVVM --implicit-check-not=amdgpu-
// RUN: kl-opt %s --convert-kl-to-rocdl=target=gfx1250 | FileCheck %s --check-prefixes=CHECK,ROCDL --implicit-check-not=nvvm.

// Nothing about clusters reaches the attributes of host code.
// RUN: kl-compile %s --target=sm_90 --embed=ptx --emit=llvm | grep ^attributes | not grep -i cluster
// RUN: kl-compile %s --target=gfx1250 --emit=llvm | grep ^attributes | not grep -i cluster

gpu.module @kernels {
  // CHECK-LABEL: @unbounded
  // NVVM-NOT: nvvm.maxntid
  // ROCDL-SAME: rocdl.flat_work_group_size = "1,1024"
  gpu.func @unbounded() kernel { gpu.return }

  // Three blocks of eight waves spread over four execution units.
  // CHECK-LABEL: @bounds
  // NVVM-SAME: nvvm.cluster_max_blocks = 4 : i32, nvvm.kernel, nvvm.maxnreg = 64 : i32, nvvm.maxntid = array<i32: 256, 1, 1>, nvvm.minctasm = 3 : i32
  // ROCDL-SAME: ["amdgpu-waves-per-eu", "6"], ["amdgpu-num-vgpr", "64"]
  // ROCDL-SAME: rocdl.flat_work_group_size = "1,256"
  gpu.func @bounds() kernel attributes {kl.launch_bounds = #kl.launch_bounds<
      max_threads = 256, min_blocks = 3, max_cluster_blocks = 4, max_registers = 64>} { gpu.return }

  // CHECK-LABEL: @exact_block
  // NVVM-NOT: nvvm.maxntid
  // NVVM-SAME: nvvm.reqntid = array<i32: 8, 4, 1>
  // ROCDL-SAME: rocdl.flat_work_group_size = "32,32"
  // ROCDL-SAME: rocdl.reqd_work_group_size = array<i32: 8, 4, 1>
  gpu.func @exact_block() kernel attributes {known_block_size = array<i32: 8, 4, 1>,
      kl.launch_bounds = #kl.launch_bounds<max_threads = 64>} { gpu.return }

  // CHECK-LABEL: @cluster
  // NVVM-SAME: nvvm.cluster_dim = array<i32: 2, 3, 1>
  // ROCDL-SAME: ["amdgpu-cluster-dims", "2,3,1"]
  gpu.func @cluster() kernel attributes {kl.cluster_dims = #kl.cluster_dims<2, 3>} { gpu.return }

  // CHECK-LABEL: @no_cluster
  // NVVM-NOT: nvvm.cluster
  // ROCDL-SAME: ["amdgpu-cluster-dims", "0,0,0"]
  gpu.func @no_cluster() kernel attributes {kl.no_cluster} { gpu.return }

  // CHECK-LABEL: @lowered_by_user
  // NVVM-SAME: nvvm.maxntid = array<i32: 512, 1, 1>
  // ROCDL-SAME: rocdl.flat_work_group_size = "1,512"
  llvm.func @lowered_by_user() attributes {gpu.kernel, kl.launch_bounds = #kl.launch_bounds<max_threads = 512>} { llvm.return }
}

func.func @run(%c: !kl.config) {
  kl.launch @kernels::@cluster<<<%c>>>() : () -> ()
  return
}
