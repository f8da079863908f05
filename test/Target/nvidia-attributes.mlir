// REQUIRES: cuda

// RUN: kl-compile %s --target=sm_90 --emit=ptx -o %t.ptx
// RUN: FileCheck %s --input-file=%t.ptx
// RUN: ptxas --warning-as-error -arch sm_90 %t.ptx -o %t.cubin

gpu.module @kernels {
  // CHECK-LABEL: .entry bounds(
  // CHECK-DAG: .maxntid 256, 1, 1
  // CHECK-DAG: .minnctapersm 2
  // CHECK-DAG: .maxclusterrank 4
  // CHECK-DAG: .maxnreg 64
  gpu.func @bounds() kernel attributes {kl.launch_bounds = #kl.launch_bounds<
      max_threads = 256, min_blocks = 2, max_cluster_blocks = 4, max_registers = 64>} { gpu.return }

  // CHECK-LABEL: .entry exact(
  // CHECK-DAG: .reqntid 8, 4, 1
  // CHECK-DAG: .explicitcluster
  // CHECK-DAG: .reqnctapercluster 2, 2, 1
  gpu.func @exact() kernel attributes {known_block_size = array<i32: 8, 4, 1>,
      kl.launch_bounds = #kl.launch_bounds<max_threads = 64>,
      kl.cluster_dims = #kl.cluster_dims<2, 2>} { gpu.return }
}
