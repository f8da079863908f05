// gfx11 has no working trap instruction. LLVM's stand-in for it must not keep the
// code after an assertion from being compiled.
// REQUIRES: rocm-device-libs
// RUN: kl-compile %s --target=gfx1100 --emit=asm -o - | FileCheck %s
// RUN: kl-compile %s --target=gfx1100 -o %t.o

gpu.module @kernels {
  // CHECK-LABEL: {{^}}add:
  // CHECK: s_addc_u32
  // CHECK: global_store_b64
  gpu.func @add(%allowed: i1, %sum: memref<i64>, %x: i64, %y: i64) kernel {
    cf.assert %allowed, "not allowed"
    %value = arith.addi %x, %y : i64
    memref.store %value, %sum[] : memref<i64>
    gpu.return
  }
}
