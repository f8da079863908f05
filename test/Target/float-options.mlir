// RUN: kl-compile %s --target=sm_90 --emit=ptx | FileCheck %s --check-prefixes=APART,EXACT,BOTH
// RUN: kl-compile %s --target=sm_90 --emit=ptx --fp-contract | FileCheck %s --check-prefixes=FUSED,EXACT,BOTH
// RUN: kl-compile %s --target=sm_90 --emit=ptx --fast-math | FileCheck %s --check-prefixes=FUSED,FAST,BOTH
// RUN: kl-compile %s --target=gfx942 --emit=asm | FileCheck %s --check-prefixes=AMD-APART,AMD-EXACT
// RUN: kl-compile %s --target=gfx942 --emit=asm --fp-contract | FileCheck %s --check-prefixes=AMD-FUSED,AMD-EXACT
// RUN: kl-compile %s --target=gfx942 --emit=asm --fast-math | FileCheck %s --check-prefixes=AMD-FUSED,AMD-FAST

gpu.module @kernels {
  // Without `.rn`, ptxas would fuse the two itself.
  // APART: mul.rn.f32
  // APART: add.rn.f32
  // FUSED: fma.rn.f32
  // AMD-APART: v_mul_f32
  // AMD-APART: v_add_f32
  // AMD-FUSED: v_fma{{c?}}_f32
  gpu.func @multiply_add(%out: memref<f32>, %a: f32, %b: f32, %c: f32) kernel {
    %product = arith.mulf %a, %b : f32
    %sum = arith.addf %product, %c : f32
    memref.store %sum, %out[] : memref<f32>
    gpu.return
  }

  // EXACT: div.rn.f32
  // FAST: div.approx.f32
  // AMD-EXACT: v_div_fixup_f32
  // AMD-FAST: v_rcp_f32
  // AMD-FAST-NOT: v_div_fixup_f32
  gpu.func @divide(%out: memref<f32>, %a: f32, %b: f32) kernel {
    %ratio = arith.divf %a, %b : f32
    memref.store %ratio, %out[] : memref<f32>
    gpu.return
  }

  // A rounding that the program asks for stays, and so does a test for NaN.
  // BOTH: cvt.rn.f16.f32
  // BOTH: setp.nan.f32
  gpu.func @kept(%out: memref<f32>, %is_nan: memref<i1>, %a: f32) kernel {
    %half = arith.truncf %a : f32 to f16
    %rounded = arith.extf %half : f16 to f32
    memref.store %rounded, %out[] : memref<f32>
    gpu.barrier
    %value = memref.load %out[] : memref<f32>
    %unordered = arith.cmpf uno, %value, %value : f32
    memref.store %unordered, %is_nan[] : memref<i1>
    gpu.return
  }
}
