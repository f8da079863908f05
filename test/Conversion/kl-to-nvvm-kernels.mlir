// RUN: kl-opt %s --convert-kl-to-nvvm | FileCheck %s
// RUN: %no_toolkit kl-compile %s --target=sm_90 --emit=ptx | FileCheck %s --check-prefix=PTX

// RUN: %fails kl-opt %s --convert-kl-to-nvvm=target=gfx942 | FileCheck %s --check-prefix=VENDOR
// VENDOR: error: gfx942 is not an NVIDIA chip

gpu.module @kernels {
  // CHECK: llvm.func @buffers(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64, %arg4: i64)
  // CHECK-SAME: kl.source_type = (memref<4xf32>, memref<?x8x?xf32>, index) -> ()
  // CHECK-SAME: nvvm.kernel
  gpu.func @buffers(%fixed: memref<4xf32>, %open: memref<?x8x?xf32>, %n: index) kernel { gpu.return }

  // The size, the offset and one stride.
  // CHECK: llvm.func @strided(%arg0: !llvm.ptr, %arg1: i64, %arg2: i64, %arg3: i64)
  gpu.func @strided(%x: memref<?x8xf32, strided<[?, 1], offset: ?>>) kernel { gpu.return }

  // CHECK: llvm.func @lowered(%arg0: !llvm.ptr {llvm.byval = !llvm.struct<(i32, f64)>, nvvm.grid_constant})
  // PTX-LABEL: .entry lowered(
  // PTX-NEXT: .param .align 8 .b8 lowered_param_0[16]
  llvm.func @lowered(%x: !llvm.ptr {llvm.byval = !llvm.struct<(i32, f64)>}) attributes {gpu.kernel} { llvm.return }

  // PTX-LABEL: .entry root(
  // PTX: sqrt.rn.f32
  // PTX: mul.rn.f32
  // PTX: add.rn.f32
  gpu.func @root(%v: f32, %out: memref<f32>) kernel {
    %root = math.sqrt %v : f32
    %product = arith.mulf %root, %v : f32
    %sum = arith.addf %product, %v : f32
    memref.store %sum, %out[] : memref<f32>
    gpu.return
  }

  // CHECK-LABEL: llvm.func @print_in_loop
  // CHECK: llvm.alloca
  // CHECK: llvm.br
  // CHECK-NOT: llvm.alloca
  // CHECK: llvm.call @vprintf
  gpu.func @print_in_loop(%first: index, %n: index) kernel {
    scf.for %i = %first to %n step %n {
      gpu.printf "%ld", %i : index
    }
    gpu.return
  }
}
