// RUN: kl-opt %s --kl-check-target=target=sm_90 --verify-diagnostics

gpu.module @bounds {
  gpu.func @amdgpu_has_no_effect() kernel attributes {kl.amdgpu = #kl.amdgpu<max_flat_work_group_size = 2048, num_vgpr = 5000>} { gpu.return }
  // expected-error @+1 {{the thread bound of kernel 'threads': 2048 is above the limit of 1024 on sm_90; lower it}}
  gpu.func @threads() kernel attributes {kl.launch_bounds = #kl.launch_bounds<max_threads = 2048>} { gpu.return }
  // expected-error @+1 {{max_registers of kernel 'registers': 256 is above the limit of 255 on sm_90}}
  gpu.func @registers() kernel attributes {kl.launch_bounds = #kl.launch_bounds<max_registers = 256>} { gpu.return }
  // expected-error @+1 {{min_blocks times the thread bound of kernel 'resident': 3072 is above the limit of 2048 on sm_90}}
  gpu.func @resident() kernel attributes {kl.launch_bounds = #kl.launch_bounds<max_threads = 1024, min_blocks = 3>} { gpu.return }
  // expected-error @+1 {{max_cluster_blocks of kernel 'blocks': 17 is above the limit of 16 on sm_90}}
  gpu.func @blocks() kernel attributes {kl.launch_bounds = #kl.launch_bounds<max_cluster_blocks = 17>} { gpu.return }
  // expected-error @+1 {{in the attributes of kernel 'known', block x is 2048, above the limit of 1024 on sm_90}}
  gpu.func @known() kernel attributes {known_block_size = array<i32: 2048, 1, 1>} { gpu.return }
  // expected-error @+1 {{in the attributes of kernel 'negative_grid', grid y is -1, but must be at least 0}}
  gpu.func @negative_grid() kernel attributes {known_grid_size = array<i32: 4, -1, 1>} { gpu.return }
  // expected-error @+1 {{a block of 256 threads is above the kernel's bound of 128 on sm_90}}
  gpu.func @known_above_bound() kernel attributes {known_block_size = array<i32: 256, 1, 1>,
      kl.launch_bounds = #kl.launch_bounds<max_threads = 128>} { gpu.return }
}

gpu.module @clusters {
  gpu.func @portable() kernel attributes {kl.cluster_dims = #kl.cluster_dims<2, 2, 2>} { gpu.return }
  gpu.func @opted_in() kernel attributes {kl.cluster_dims = #kl.cluster_dims<16>, kl.non_portable_cluster} { gpu.return }
  // expected-error @+1 {{a cluster of 9 blocks is above the portable limit of 8 on sm_90; mark the kernel kl.non_portable_cluster to allow 16}}
  gpu.func @not_opted_in() kernel attributes {kl.cluster_dims = #kl.cluster_dims<3, 3>} { gpu.return }
  // expected-error @+1 {{a cluster of 18 blocks is above the limit of 16 on sm_90}}
  gpu.func @too_large() kernel attributes {kl.cluster_dims = #kl.cluster_dims<3, 3, 2>, kl.non_portable_cluster} { gpu.return }
}

gpu.module @refused_by_ptxas {
  // expected-error @+1 {{cannot have both nvvm.maxntid and nvvm.reqntid}}
  llvm.func @threads() attributes {gpu.kernel, nvvm.maxntid = array<i32: 64>, nvvm.reqntid = array<i32: 64>} { llvm.return }
  // expected-error @+1 {{cannot have both cluster dims and nvvm.cluster_max_blocks}}
  llvm.func @cluster() attributes {gpu.kernel, nvvm.cluster_dim = array<i32: 2>, nvvm.cluster_max_blocks = 4 : i32} { llvm.return }
}

gpu.module @memory {
  gpu.func @most_parameters(%x: !llvm.array<8191 x i32>) kernel { gpu.return }
  // expected-error @+1 {{parameter bytes of kernel 'padded': 32768 is above the limit of 32764 on sm_90; pass large values in a buffer}}
  gpu.func @padded(%flag: i8, %x: !llvm.array<8191 x i32>) kernel { gpu.return }

  memref.global "private" @tile : memref<8192xf32, 3>
  func.func @use_tile() {
    %tile = memref.get_global @tile : memref<8192xf32, 3>
    return
  }
  gpu.func @most_shared() workgroup(%x: memref<12288xf32, #gpu.address_space<workgroup>>) kernel { gpu.return }
  // expected-error @+1 {{static shared bytes of kernel 'with_callee': 65536 is above the limit of 49152 on sm_90; use dynamic shared memory, or smaller tiles}}
  gpu.func @with_callee() workgroup(%x: memref<8192xf32, #gpu.address_space<workgroup>>) kernel {
    func.call @use_tile() : () -> ()
    gpu.return
  }
}

gpu.module @definitions {
  llvm.func @declared() attributes {gpu.kernel}
  // expected-error @+1 {{kernel 'returns' must return nothing}}
  llvm.func @returns(%x: i32) -> i32 attributes {gpu.kernel} { llvm.return %x : i32 }
}
