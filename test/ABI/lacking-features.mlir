// What the chosen ABI or release cannot do is an error.

// DEFINE: %{compile} = %each_fails %s kl-compile --target=sm_90 --embed=ptx
// RUN: %{compile} --sdk-version=8.0 --launch-abi=direct | FileCheck %s --check-prefix=OLD
// RUN: %{compile} --sdk-version=11.0 --launch-abi=push-pop | FileCheck %s --check-prefixes=STUB
// RUN: %{compile} --sdk-version=9.0 | FileCheck %s --check-prefixes=STUB

gpu.module @kernels { gpu.func @k() kernel { gpu.return } }
func.func @cooperative() {
  // OLD: :[[@LINE+2]]:{{.*}} error: {{.*}}cudaLaunchCooperativeKernel{{.*}}9.0
  // STUB: :[[@LINE+1]]:{{.*}} error: a kernel's stub cannot be given a cooperative launch; use launch-abi=direct
  %config = kl.configure grid(2) block(1) cooperative
  kl.launch @kernels::@k<<<%config>>>() : () -> ()
  return
}

// -----

gpu.module @kernels { gpu.func @k() kernel { gpu.return } }
func.func @cluster() {
  // OLD: :[[@LINE+2]]:{{.*}} error: {{.*}}cudaLaunchKernelExC{{.*}}11.8
  // STUB: :[[@LINE+1]]:{{.*}} error: a kernel's stub cannot be given a cluster given at launch
  %config = kl.configure grid(2) block(1) cluster(2)
  kl.launch @kernels::@k<<<%config>>>() : () -> ()
  return
}

// -----

func.func @programmatic() -> !kl.config {
  // OLD: :[[@LINE+2]]:{{.*}} error: {{.*}}cudaLaunchKernelExC{{.*}}11.8
  // STUB: :[[@LINE+1]]:{{.*}} error: a kernel's stub cannot be given a programmatic launch
  %config = kl.configure grid(2) block(1) programmatic
  return %config : !kl.config
}
