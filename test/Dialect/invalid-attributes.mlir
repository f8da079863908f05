// RUN: kl-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{a cluster has one to three dims, got 4}}
#cluster_dims_c1 = #kl.cluster_dims<1, 1, 1, 1>

// -----

// expected-error @+1 {{cluster dims must be positive, got 0}}
#cluster_dims_c2 = #kl.cluster_dims<2, 0>

// -----

// expected-error @+1 {{needs at least one field, such as max_threads}}
#launch_bounds_c1 = #kl.launch_bounds<>

// -----

// expected-error @+1 {{max_threads must be positive, got 0}}
#launch_bounds_c2_zero = #kl.launch_bounds<max_threads = 0>

// -----

// expected-error @+1 {{max_registers must be positive, got -1}}
#launch_bounds_c2_negative = #kl.launch_bounds<max_registers = -1>

// -----

// expected-error @+1 {{min_blocks has no effect without max_threads}}
#launch_bounds_c3 = #kl.launch_bounds<min_blocks = 2>

// -----

// expected-error @+1 {{unknown struct parameter name: max_thread}}
#misspelled_field = #kl.launch_bounds<max_thread = 2>

// -----

// expected-error @+1 {{needs at least one field}}
#amdgpu_c1 = #kl.amdgpu<>

// -----

// expected-error @+1 {{num_sgpr must be positive, got 0}}
#amdgpu_c2 = #kl.amdgpu<num_sgpr = 0>

// -----

// expected-error @+1 {{min_flat_work_group_size = 128 is above max_flat_work_group_size = 64}}
#amdgpu_c3_size = #kl.amdgpu<min_flat_work_group_size = 128, max_flat_work_group_size = 64>

// -----

// expected-error @+1 {{min_waves_per_eu = 4 is above max_waves_per_eu = 2}}
#amdgpu_c3_waves = #kl.amdgpu<min_waves_per_eu = 4, max_waves_per_eu = 2>

// -----

// expected-error @+1 {{kl.cluster_dims applies only to a kernel}}
func.func @on_host_function() attributes {kl.cluster_dims = #kl.cluster_dims<2>} { return }

// -----

gpu.module @kernels {
  // expected-error @+1 {{kl.launch_bounds applies only to a kernel}}
  gpu.func @on_device_function() attributes {kl.launch_bounds = #kl.launch_bounds<max_threads = 32>} { gpu.return }
}

// -----

// expected-error @+1 {{kl.amdgpu applies only to a kernel}}
gpu.module @on_module attributes {kl.amdgpu = #kl.amdgpu<num_vgpr = 32>} {}

// -----

gpu.module @kernels {
  // expected-error @+1 {{kl.no_cluster applies only to a kernel}}
  gpu.func @on_argument(%x: i32 {kl.no_cluster}) kernel { gpu.return }
}

// -----

gpu.module @kernels {
  // expected-error @+1 {{unknown attribute 'kl.cluster_dim'}}
  gpu.func @misspelled() kernel attributes {kl.cluster_dim = #kl.cluster_dims<2>} { gpu.return }
}

// -----

gpu.module @kernels {
  // expected-error @+1 {{kl.launch_bounds takes #kl.launch_bounds<...>, got 256 : i64}}
  gpu.func @bare_number() kernel attributes {kl.launch_bounds = 256} { gpu.return }
}

// -----

gpu.module @kernels {
  // expected-error @+1 {{kl.no_cluster takes no value, got false}}
  gpu.func @flag_with_value() kernel attributes {kl.no_cluster = false} { gpu.return }
}

// -----

gpu.module @kernels {
  // expected-error @+1 {{kl.no_cluster contradicts the kernel's other cluster attributes}}
  gpu.func @both_ways() kernel attributes {kl.no_cluster, kl.cluster_dims = #kl.cluster_dims<2>} { gpu.return }
}

// -----

gpu.module @kernels {
  // expected-error @+1 {{cannot have both cluster dims and max_cluster_blocks; drop one of them}}
  gpu.func @refused_by_ptxas() kernel attributes {kl.cluster_dims = #kl.cluster_dims<2>,
      kl.launch_bounds = #kl.launch_bounds<max_cluster_blocks = 4>} { gpu.return }
}

// -----

gpu.module @kernels {
  // expected-error @+1 {{the kernel's cluster of 2 x 1 x 1 contradicts known_cluster_size}}
  gpu.func @two_sizes() kernel attributes {kl.cluster_dims = #kl.cluster_dims<2>,
      known_cluster_size = array<i32: 4, 1, 1>} { gpu.return }
}
