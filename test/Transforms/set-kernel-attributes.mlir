// RUN: kl-opt %s --kl-set-kernel-attributes="kernel=plain cluster-dims=4,4 non-portable-cluster max-threads=64" | FileCheck %s --check-prefix=ONE
// ONE: @plain() kernel attributes {kl.cluster_dims = #kl.cluster_dims<4, 4>, kl.launch_bounds = #kl.launch_bounds<max_threads = 64>, kl.non_portable_cluster}
// ONE: @bounded() kernel attributes {kl.launch_bounds = #kl.launch_bounds<max_threads = 256, min_blocks = 2>}

// RUN: kl-opt %s --kl-set-kernel-attributes="max-registers=40 max-cluster-blocks=2" | FileCheck %s --check-prefix=ALL
// ALL: @plain() {{.*}}<max_cluster_blocks = 2, max_registers = 40>
// ALL: @bounded() {{.*}}<max_threads = 256, min_blocks = 2, max_cluster_blocks = 2, max_registers = 40>
// ALL: @helper() {

// RUN: %fails kl-opt %s --kl-set-kernel-attributes="kernel=helper max-threads=1" | FileCheck %s --check-prefix=NAME
// NAME: error: there is no kernel named 'helper'

// RUN: %fails kl-opt %s --kl-set-kernel-attributes=cluster-dims=1,1,1,1 | FileCheck %s -DWHY="a cluster has one to three dims"
// RUN: %fails kl-opt %s --kl-set-kernel-attributes=max-threads=-1 | FileCheck %s -DWHY="max_threads must be positive"
// RUN: %fails kl-opt %s --kl-set-kernel-attributes=min-blocks=2 | FileCheck %s -DWHY="min_blocks has no effect without max_threads"
// RUN: %fails kl-opt %s --kl-set-kernel-attributes="cluster-dims=2 max-cluster-blocks=2" | FileCheck %s -DWHY="a kernel cannot have both"

gpu.module @kernels {
  // CHECK: :[[@LINE+1]]:3: error: [[WHY]]
  gpu.func @plain() kernel { gpu.return }
  gpu.func @bounded() kernel attributes {kl.launch_bounds = #kl.launch_bounds<max_threads = 256, min_blocks = 2>} { gpu.return }
  gpu.func @helper() { gpu.return }
}
