// RUN: kl-opt %s --convert-kl-to-runtime=target=sm_90 -o %t.cuda
// RUN: FileCheck %s --input-file=%t.cuda --check-prefixes=CHECK,CUDA -DAPI=cuda --implicit-check-not=global_dtors
// RUN: kl-opt %s --convert-kl-to-runtime=target=gfx942 -o %t.hip
// RUN: FileCheck %s --input-file=%t.hip --check-prefixes=CHECK,HIP -DAPI=hip --implicit-check-not=RegisterFatBinaryEnd --implicit-check-not=cuda

// CHECK: llvm.mlir.global_ctors ctors = [@kl.register], priorities = [65535 : i32]

// CHECK-LABEL: llvm.func internal @kl.register()
// CHECK: %[[WRAPPER:.*]] = llvm.mlir.addressof @kl.wrapper.kernels
// CHECK: %[[HANDLE:.*]] = llvm.call @__[[API]]RegisterFatBinary(%[[WRAPPER]])
// CHECK-COUNT-2: llvm.call @kl.register_kernel(%[[HANDLE]],
// CUDA: llvm.call @__cudaRegisterFatBinaryEnd(%[[HANDLE]])
// CHECK: %[[EXIT:.*]] = llvm.mlir.addressof @kl.unregister
// CHECK: llvm.call @atexit(%[[EXIT]])

// CHECK-LABEL: llvm.func internal @kl.unregister()
// CHECK: llvm.call @__[[API]]UnregisterFatBinary

// CUDA: @kl.image.kernels() {{.*}}alignment = 8 : i64, section = ".nv_fatbin"
// CUDA: @kl.wrapper.kernels() {{.*}}alignment = 8 : i64, section = ".nvFatBinSegment"} : !llvm.struct<(i32, i32, ptr, ptr)>
// CUDA: constant([[#%d,0x466243B1]] : i32)
// HIP: @kl.image.kernels() {{.*}}alignment = 4096 : i64, section = ".hip_fatbin"
// HIP: @kl.wrapper.kernels() {{.*}}alignment = 8 : i64, section = ".hipFatBinSegment"} : !llvm.struct<(i32, i32, ptr, ptr)>
// HIP: constant([[#%d,0x48495046]] : i32)

// CHECK: llvm.call @__[[API]]RegisterFunction(%arg0, %arg1, %arg2, %arg2,

gpu.module @kernels {
  gpu.func @first() kernel { gpu.return }
  gpu.func @second() kernel { gpu.return }
}
