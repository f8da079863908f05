// Every ds_ instruction is a trip through LDS, so all of them are counted.

// RUN: split-file %s %t
// RUN: kl-compile %t/butterfly.mlir --target=gfx942 --emit=asm | FileCheck %s --check-prefixes=CHECK,SWIZZLE --implicit-check-not=ds_
// RUN: kl-compile %t/butterfly.mlir --target=gfx950 --emit=asm | FileCheck %s --implicit-check-not=ds_
// RUN: kl-compile %t/butterfly.mlir --target=gfx1100 --emit=asm | FileCheck %s --implicit-check-not=ds_
// RUN: kl-compile %t/wave.mlir --target=gfx942 --emit=asm | FileCheck %s --implicit-check-not=ds_
// RUN: kl-compile %t/wave.mlir --target=gfx1100:wave64 --emit=asm | FileCheck %s --implicit-check-not=ds_

// SWIZZLE: ds_swizzle_b32
// CHECK-COUNT-4: _dpp

//--- butterfly.mlir
gpu.module @kernels {
  gpu.func @sum(%x: memref<64xf32>) kernel {
    %id = gpu.thread_id x
    %s32 = memref.load %x[%id] : memref<64xf32>
    %c16 = arith.constant 16 : i32
    %o16:2 = kl.shuffle xor %s32, %c16 : f32
    %s16 = arith.addf %s32, %o16#0 : f32
    %c8 = arith.constant 8 : i32
    %o8:2 = kl.shuffle xor %s16, %c8 : f32
    %s8 = arith.addf %s16, %o8#0 : f32
    %c4 = arith.constant 4 : i32
    %o4:2 = kl.shuffle xor %s8, %c4 : f32
    %s4 = arith.addf %s8, %o4#0 : f32
    %c2 = arith.constant 2 : i32
    %o2:2 = kl.shuffle xor %s4, %c2 : f32
    %s2 = arith.addf %s4, %o2#0 : f32
    %c1 = arith.constant 1 : i32
    %o1:2 = kl.shuffle xor %s2, %c1 : f32
    %s1 = arith.addf %s2, %o1#0 : f32
    memref.store %s1, %x[%id] : memref<64xf32>
    gpu.return
  }
}

//--- wave.mlir
gpu.module @kernels {
  gpu.func @sum(%x: memref<64xf32>) kernel {
    %width = arith.constant 64 : i32
    %id = gpu.thread_id x
    %v = memref.load %x[%id] : memref<64xf32>
    %sum = kl.warp_reduce add %v width(%width) : f32
    memref.store %sum, %x[%id] : memref<64xf32>
    gpu.return
  }
}
