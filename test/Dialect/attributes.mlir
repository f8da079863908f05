// RUN: kl-opt %s | kl-opt | FileCheck %s
// RUN: kl-opt %s --mlir-print-op-generic | kl-opt | FileCheck %s
// RUN: kl-opt %s --emit-bytecode | kl-opt | FileCheck %s

gpu.module @kernels {
  // CHECK: @line() {{.*}}#kl.cluster_dims<2>
  gpu.func @line() kernel attributes {kl.cluster_dims = #kl.cluster_dims<2>} { gpu.return }
  // CHECK: @cube() {{.*}}#kl.cluster_dims<4, 2, 2>, kl.non_portable_cluster
  gpu.func @cube() kernel attributes {kl.cluster_dims = #kl.cluster_dims<4, 2, 2>, kl.non_portable_cluster} { gpu.return }
  // CHECK: @alone() {{.*}}kl.no_cluster
  gpu.func @alone() kernel attributes {kl.no_cluster} { gpu.return }
  // CHECK: @one_bound() {{.*}}#kl.launch_bounds<max_registers = 40>
  llvm.func @one_bound() attributes {gpu.kernel, kl.launch_bounds = #kl.launch_bounds<max_registers = 40>} { llvm.return }
  // CHECK: @all_bounds() {{.*}}#kl.launch_bounds<max_threads = 256, min_blocks = 2, max_cluster_blocks = 4, max_registers = 64>
  gpu.func @all_bounds() kernel attributes {kl.launch_bounds = #kl.launch_bounds<
      max_registers = 64, max_cluster_blocks = 4, min_blocks = 2, max_threads = 256>} { gpu.return }
  // CHECK: @one_field() {{.*}}#kl.amdgpu<num_vgpr = 32>
  gpu.func @one_field() kernel attributes {kl.amdgpu = #kl.amdgpu<num_vgpr = 32>} { gpu.return }
  // CHECK: @all_fields() {{.*}}#kl.amdgpu<min_flat_work_group_size = 64, max_flat_work_group_size = 256, min_waves_per_eu = 2, max_waves_per_eu = 4, num_sgpr = 48, num_vgpr = 32>
  gpu.func @all_fields() kernel attributes {kl.amdgpu = #kl.amdgpu<
      min_flat_work_group_size = 64, max_flat_work_group_size = 256,
      min_waves_per_eu = 2, max_waves_per_eu = 4, num_sgpr = 48, num_vgpr = 32>} { gpu.return }
}
