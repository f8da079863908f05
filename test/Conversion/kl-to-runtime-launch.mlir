// RUN: kl-opt %s --convert-kl-to-runtime=target=sm_90 | FileCheck %s --check-prefixes=CHECK,CUDA -DAPI=cuda
// RUN: kl-opt %s --convert-kl-to-runtime=target=gfx942 | FileCheck %s --check-prefixes=CHECK,HIP -DAPI=hip --implicit-check-not=ExC --implicit-check-not=opt_in

gpu.module @kernels {
  gpu.func @empty() kernel { gpu.return }
  gpu.func @scalar(%v: i32) kernel { gpu.return }
}

// The launch is all that happens: no wait, and no stream of our own.
// CHECK-LABEL: llvm.func @callers_stream(%arg0: !llvm.ptr, %arg1: i32) -> i32
// CHECK-NOT: llvm.call
// CHECK: llvm.store %arg1,
// CHECK-NOT: llvm.call
// CHECK: %[[STATUS:.*]] = llvm.call @[[API]]LaunchKernel({{.*}}, %arg0)
// CHECK-NEXT: llvm.return %[[STATUS]]
func.func @callers_stream(%s: !kl.stream, %v: i32) -> i32 {
  %c = kl.configure grid(2) block(32) stream(%s)
  %status = kl.launch @kernels::@scalar<<<%c>>>(%v) : (i32) -> i32
  return %status : i32
}

// CHECK-LABEL: llvm.func @unclaimed_status
// CHECK-SAME: uwtable_kind
// CHECK: %[[STATUS:.*]] = llvm.call @[[API]]LaunchKernel(
// CHECK: llvm.call @kl.check(%[[STATUS]],
func.func @unclaimed_status() {
  %c = kl.configure grid(1) block(1)
  kl.launch @kernels::@empty<<<%c>>>() : () -> ()
  return
}

// CHECK-LABEL: llvm.func @empty_grid
// CHECK-NOT: llvm.call
// CHECK: llvm.return
func.func @empty_grid() {
  %c = kl.configure grid(4, 0) block(1)
  kl.launch @kernels::@empty<<<%c>>>() : () -> ()
  return
}

// CHECK-LABEL: llvm.func @loop
// CHECK: llvm.alloca
// CHECK: llvm.br
// CHECK-NOT: llvm.alloca
// CHECK: llvm.return
func.func @loop(%first: index, %n: index, %v: i32) {
  scf.for %i = %first to %n step %n {
    %c = kl.configure grid(%i) block(1)
    kl.launch @kernels::@scalar<<<%c>>>(%v) : (i32) -> ()
    %e = kl.event_create
  }
  return
}

// CHECK-LABEL: llvm.func @cooperative
// CUDA: llvm.call @cudaLaunchCooperativeKernel({{.*}}, !llvm.ptr, i64, !llvm.ptr) -> i32
// HIP: llvm.call @hipLaunchCooperativeKernel({{.*}}, !llvm.ptr, i32, !llvm.ptr) -> i32
func.func @cooperative() {
  %c = kl.configure grid(1) block(1) cooperative
  kl.launch @kernels::@empty<<<%c>>>() : () -> ()
  return
}

// CHECK-LABEL: llvm.func @default_shared
// CHECK-NOT: opt_in
// CHECK: LaunchKernel(
func.func @default_shared() {
  %c = kl.configure grid(1) block(1) shared(49152)
  kl.launch @kernels::@empty<<<%c>>>() : () -> ()
  return
}

// CHECK-LABEL: llvm.func @large_shared
// CUDA: llvm.call @kl.opt_in
// CHECK: LaunchKernel(
func.func @large_shared() {
  %c = kl.configure grid(1) block(1) shared(49153)
  kl.launch @kernels::@empty<<<%c>>>() : () -> ()
  return
}

// CHECK: llvm.func weak @kl_on_error
