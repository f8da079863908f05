// RUN: kl-opt %s --kl-check-target=target=sm_90 --verify-diagnostics

gpu.module @kernels {
  // expected-note @+1 {{kernel 'bounded' is defined here}}
  gpu.func @bounded() kernel attributes {kl.launch_bounds = #kl.launch_bounds<max_threads = 128>} { gpu.return }
  // expected-note @+1 {{defined here}}
  gpu.func @known() kernel attributes {known_block_size = array<i32: 8, 8, 1>, known_grid_size = array<i32: 2, 1, 1>} { gpu.return }
  // expected-note @+1 {{defined here}}
  gpu.func @pairs() kernel attributes {kl.cluster_dims = #kl.cluster_dims<2>} { gpu.return }
  // expected-note @+1 {{defined here}}
  gpu.func @alone() kernel attributes {kl.no_cluster} { gpu.return }
  // expected-note @+1 {{defined here}}
  gpu.func @few() kernel attributes {kl.launch_bounds = #kl.launch_bounds<max_cluster_blocks = 2>} { gpu.return }
  // expected-note @+1 {{defined here}}
  gpu.func @plain() kernel { gpu.return }
  // expected-note @+1 {{defined here}}
  gpu.func @tiled() workgroup(%x: memref<1024xf32, #gpu.address_space<workgroup>>) kernel { gpu.return }
}

func.func @blocks() {
  %0 = kl.configure grid(2) block(16, 16)
  // expected-error @+1 {{a block of 256 threads is above the kernel's bound of 128 on sm_90; raise the bound or use a smaller block}}
  kl.launch @kernels::@bounded<<<%0>>>() : () -> ()
  // expected-error @+1 {{block x is 16, but the kernel is built for a block of 8 x 8 x 1; change one of them}}
  kl.launch @kernels::@known<<<%0>>>() : () -> ()
  %1 = kl.configure grid(3) block(8, 8)
  // expected-error @+1 {{grid x is 3, but the kernel is built for a grid of 2 x 1 x 1}}
  kl.launch @kernels::@known<<<%1>>>() : () -> ()
  %empty = kl.configure grid(0) block(256)
  kl.launch @kernels::@bounded<<<%empty>>>() : () -> ()
  return
}

func.func @clusters() {
  %odd = kl.configure grid(3) block(1)
  // expected-error @+1 {{cluster x is 2, which does not divide the grid's 3}}
  kl.launch @kernels::@pairs<<<%odd>>>() : () -> ()
  %fours = kl.configure grid(4) block(1) cluster(4)
  // expected-error @+1 {{cluster x is 4, but the kernel is built for a cluster of 2 x 1 x 1}}
  kl.launch @kernels::@pairs<<<%fours>>>() : () -> ()
  // expected-error @+1 {{the launch has a cluster, but the kernel is marked kl.no_cluster; drop one of them}}
  kl.launch @kernels::@alone<<<%fours>>>() : () -> ()
  // expected-error @+1 {{a cluster of 4 blocks is above the kernel's max_cluster_blocks of 2; raise the bound}}
  kl.launch @kernels::@few<<<%fours>>>() : () -> ()
  %large = kl.configure grid(16) block(1) cluster(16)
  // expected-error @+1 {{a cluster of 16 blocks is above the portable limit of 8 on sm_90; mark the kernel kl.non_portable_cluster}}
  kl.launch @kernels::@plain<<<%large>>>() : () -> ()
  return
}

func.func @shared() {
  %fits = kl.configure grid(1) block(1) shared(228352)
  kl.launch @kernels::@tiled<<<%fits>>>() : () -> ()
  %over = kl.configure grid(1) block(1) shared(228353)
  // expected-error @+1 {{228353 bytes of dynamic shared memory plus 4096 static are above the limit of 232448 on sm_90; use smaller tiles}}
  kl.launch @kernels::@tiled<<<%over>>>() : () -> ()
  return
}
