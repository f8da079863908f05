// LLVM ignores tuning that the chip cannot meet, so the user must hear from us.

// RUN: %fails kl-opt %s --kl-check-target=target=gfx942 | FileCheck %s

gpu.module @kernels {
  // CHECK: :[[@LINE+1]]:3: error: num_sgpr of kernel 'sgprs': 500 is above the limit of {{[0-9]+}} on gfx942
  gpu.func @sgprs() kernel attributes {kl.amdgpu = #kl.amdgpu<num_sgpr = 500>} { gpu.return }
  // CHECK: :[[@LINE+1]]:3: error: {{.*}}waves_per_eu of kernel 'waves': 50 is above the limit of 8 on gfx942
  gpu.func @waves() kernel attributes {kl.amdgpu = #kl.amdgpu<min_waves_per_eu = 50>} { gpu.return }
}
