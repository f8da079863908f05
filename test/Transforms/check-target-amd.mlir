// RUN: kl-opt %s --kl-check-target=target=gfx1250 --split-input-file --verify-diagnostics

func.func @sizes() {
  %tall = kl.configure grid(1, 65536) block(1, 1, 1024)
  // expected-error @+1 {{the grid has 4294967296 threads in x, above the limit of 4294967295 on gfx1250; move blocks}}
  %0 = kl.configure grid(4194304) block(1024)
  // expected-error @+1 {{grid y is 65537, above the limit of 65536 on gfx1250}}
  %1 = kl.configure grid(1, 65537) block(1)
  // expected-error @+1 {{cluster x is 16, above the limit of 15 on gfx1250}}
  %2 = kl.configure grid(16) block(1) cluster(16)
  // expected-error @+1 {{a cluster of 18 blocks is above the limit of 16 on gfx1250}}
  %3 = kl.configure grid(9, 2) block(1) cluster(9, 2)
  return
}

// -----

gpu.module @kernels {
  gpu.func @sixteen_is_portable() kernel attributes {kl.cluster_dims = #kl.cluster_dims<4, 4>} { gpu.return }
  // expected-error @+1 {{the thread bound of kernel 'flat': 2048 is above the limit of 1024 on gfx1250; lower it}}
  gpu.func @flat() kernel attributes {kl.amdgpu = #kl.amdgpu<max_flat_work_group_size = 2048>} { gpu.return }
  // expected-error @+1 {{min_flat_work_group_size of kernel 'crossed': 256 is above the limit of 128}}
  gpu.func @crossed() kernel attributes {kl.amdgpu = #kl.amdgpu<min_flat_work_group_size = 256>,
      kl.launch_bounds = #kl.launch_bounds<max_threads = 128>} { gpu.return }
  // expected-error @+1 {{num_vgpr of kernel 'vgprs': 1025 is above the limit of 1024 on gfx1250}}
  gpu.func @vgprs() kernel attributes {kl.amdgpu = #kl.amdgpu<num_vgpr = 1025>} { gpu.return }

  func.func @ops(%x: memref<4xf32, 3>, %rank: index) {
    // expected-error @+1 {{blocks on gfx1250 cannot address each other's shared memory; exchange through global memory}}
    %0 = kl.cluster_shared %x[%rank] : memref<4xf32, 3> to memref<4xf32>
    // expected-error @+1 {{is for NVIDIA chips, but the target is gfx1250}}
    nvvm.barrier0
    return
  }
}

// -----

gpu.module @kernels {
  // expected-note @+1 {{kernel 'k' is defined here}}
  gpu.func @k() kernel attributes {kl.amdgpu = #kl.amdgpu<min_flat_work_group_size = 64>} { gpu.return }
}
func.func @launches() {
  %small = kl.configure grid(1) block(32)
  // expected-error @+1 {{a block of 32 threads is below the kernel's minimum of 64 on gfx1250; lower the minimum or use a larger block}}
  kl.launch @kernels::@k<<<%small>>>() : () -> ()
  %both = kl.configure grid(2) block(64) cluster(2) cooperative
  // expected-error @+1 {{a launch on gfx1250 cannot be both cooperative and clustered}}
  kl.launch @kernels::@k<<<%both>>>() : () -> ()
  return
}
