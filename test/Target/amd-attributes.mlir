// DEFINE: %{chip} = gfx1250
// DEFINE: %{notes} = llvm-objcopy -O binary --only-section=.hip_fatbin %t.o %t.bundle \
// DEFINE:   && clang-offload-bundler --unbundle --type=o --input=%t.bundle --output=%t.co \
// DEFINE:        --targets=hipv4-amdgcn-amd-amdhsa--%{chip} \
// DEFINE:   && llvm-readobj --notes %t.co

// RUN: kl-compile %s --target=gfx1250 -o %t.o
// RUN: %{notes} | FileCheck %s --check-prefixes=CHECK,CLUSTER -DWAVE=32

// RUN: sed 's/, kl.cluster_dims = [^>]*>//' %s > %t.mlir
// REDEFINE: %{chip} = gfx942
// RUN: kl-compile %t.mlir --target=gfx942,gfx1100:wave64 -o %t.o
// RUN: %{notes} | FileCheck %s -DWAVE=64
// REDEFINE: %{chip} = gfx1100
// RUN: %{notes} | FileCheck %s -DWAVE=64

gpu.module @kernels {
  // CHECK: .max_flat_workgroup_size: 1024
  // CHECK-NEXT: .name: unbounded
  // CHECK: .wavefront_size: [[WAVE]]
  gpu.func @unbounded() kernel { gpu.return }

  // CLUSTER: .cluster_dims:
  // CLUSTER-NEXT: - 2
  // CLUSTER-NEXT: - 3
  // CLUSTER-NEXT: - 1
  // CHECK: .max_flat_workgroup_size: 512
  // CHECK-NEXT: .name: bounded
  gpu.func @bounded() kernel attributes {
      kl.launch_bounds = #kl.launch_bounds<max_threads = 512>, kl.cluster_dims = #kl.cluster_dims<2, 3>} { gpu.return }

  // CHECK: .max_flat_workgroup_size: 128
  // CHECK-NEXT: .name: tuned
  gpu.func @tuned() kernel attributes {kl.amdgpu = #kl.amdgpu<
      min_flat_work_group_size = 64, max_flat_work_group_size = 128,
      min_waves_per_eu = 2, max_waves_per_eu = 4, num_sgpr = 48, num_vgpr = 64>} { gpu.return }

  // CHECK: .name: exact
  // CHECK: .reqd_workgroup_size:
  // CHECK-NEXT: - 32
  // CHECK-NEXT: - 16
  // CHECK-NEXT: - 1
  gpu.func @exact() kernel attributes {known_block_size = array<i32: 32, 16, 1>} { gpu.return }
}
