// CUDA 13 aligns `CUtensorMap` to 128 bytes, which moves it on a stub's stack.
// RUN: kl-compile %s --target=sm_90 --embed=ptx --sdk-version=12.8 --emit=llvm -o - | FileCheck %s -DALIGN=64
// RUN: kl-compile %s --target=sm_90 --embed=ptx --sdk-version=13.0 --emit=llvm -o - | FileCheck %s -DALIGN=128

!map = !nvgpu.tensormap.descriptor<tensor = memref<8x32xf32, 3>, swizzle = none,
                                   l2promo = none, oob = zero, interleave = none>

gpu.module @kernels {
  func.func private @theirs(!map) attributes {gpu.kernel}
}

// CHECK: call void @theirs(ptr {{.*}}align [[ALIGN]]
func.func @run(%map: !map) {
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@theirs<<<%config>>>(%map) : (!map) -> ()
  return
}
