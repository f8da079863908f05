// RUN: kl-opt %s --convert-kl-to-runtime=target=sm_90 | FileCheck %s -DAPI=cuda
// RUN: kl-opt %s --convert-kl-to-runtime=target=gfx1250 | FileCheck %s -DAPI=hip

gpu.module @kernels {
  gpu.func @plain() kernel { gpu.return }
  gpu.func @pairs() kernel attributes {kl.cluster_dims = #kl.cluster_dims<2>} { gpu.return }
}

// CHECK-LABEL: llvm.func @at_launch
// CHECK-NOT: LaunchKernel(
// CHECK: llvm.call @kl.launch_extended
func.func @at_launch() {
  %c = kl.configure grid(4) block(1) cluster(2)
  kl.launch @kernels::@plain<<<%c>>>() : () -> ()
  return
}

// CHECK-LABEL: llvm.func @on_kernel
// CHECK-NOT: LaunchKernel(
// CHECK: llvm.call @kl.launch_extended
func.func @on_kernel() {
  %c = kl.configure grid(4) block(1)
  kl.launch @kernels::@pairs<<<%c>>>() : () -> ()
  return
}

// CHECK-LABEL: llvm.func @unknown_configuration
// CHECK-DAG: llvm.call @kl.launch_extended
// CHECK-DAG: llvm.call @[[API]]LaunchCooperativeKernel(
// CHECK-DAG: llvm.call @[[API]]LaunchKernel(
func.func @unknown_configuration(%c: !kl.config) {
  kl.launch @kernels::@plain<<<%c>>>() : () -> ()
  return
}

// CHECK-LABEL: llvm.func internal @kl.launch_extended
// CHECK: llvm.call @[[API]]LaunchKernelExC
