// RUN: kl-opt %s --convert-kl-to-rocdl | FileCheck %s
// RUN: %no_toolkit kl-compile %s --target=gfx942 --emit=asm | FileCheck %s --check-prefix=ASM

// RUN: %fails kl-opt %s --convert-kl-to-rocdl=target=sm_90 | FileCheck %s --check-prefix=VENDOR
// VENDOR: error: sm_90 is not an AMD chip

gpu.module @kernels {
  // CHECK: llvm.func @buffers(%arg0: !llvm.ptr, %arg1: i64, %arg2: i64)
  // CHECK-SAME: rocdl.kernel
  gpu.func @buffers(%x: memref<?x8x?xf32>) kernel { gpu.return }

  // CHECK: llvm.func @by_value(%arg0: !llvm.ptr<4> {llvm.align = 8 : i64, llvm.byref = !llvm.struct<(i32, f64)>})
  // CHECK: llvm.alloca {{.*}} -> !llvm.ptr<5>
  llvm.func @by_value(%x: !llvm.ptr {llvm.byval = !llvm.struct<(i32, f64)>}) attributes {gpu.kernel} { llvm.return }

  // CHECK-LABEL: llvm.func @barrier
  // CHECK: llvm.fence syncscope("workgroup") release
  // CHECK-NEXT: s.barrier
  // CHECK-NEXT: llvm.fence syncscope("workgroup") acquire
  gpu.func @barrier() kernel {
    gpu.barrier
    gpu.return
  }

  // Sizes need no device library.
  // ASM: .value_kind: hidden_block_count_x
  // ASM: .value_kind: hidden_group_size_y
  // ASM: .name: sizes
  gpu.func @sizes(%out: memref<?xindex>) kernel {
    %blocks = gpu.grid_dim x
    %threads = gpu.block_dim y
    memref.store %blocks, %out[%threads] : memref<?xindex>
    gpu.return
  }
}
