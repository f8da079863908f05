// LLVM's translation drops an attribute that it does not know, without a word.

// RUN: %fails kl-compile %s --target=sm_90 -o %t.o | FileCheck %s --check-prefix=NVVM
// RUN: %fails kl-compile %s --target=gfx942 -o %t.o | FileCheck %s --check-prefix=ROCDL

gpu.module @kernels {
  // NVVM: :[[@LINE+1]]:3: error: {{.*}}nvvm.maxclusterrank
  gpu.func @for_nvidia() kernel attributes {nvvm.maxclusterrank = 2 : i32} { gpu.return }
  // ROCDL: :[[@LINE+1]]:3: error: {{.*}}rocdl.num_vgpr
  gpu.func @for_amd() kernel attributes {rocdl.num_vgpr = 64 : i32} { gpu.return }
}
