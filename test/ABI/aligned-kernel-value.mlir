// A !kl.kernel's type does not say that a struct is over-aligned, but its stub expects so.

// RUN: kl-run %s --device=sim --target=sm_90 | FileCheck %s
// CHECK: 1 2
// RUN: not kl-run %s --device=sim --target=sm_90 --launch-abi=push-pop 2>&1 | FileCheck %s --check-prefix=STUB
// STUB: error: 'kl.kernel_ref' op loses the llvm.align of argument 1

!record = !llvm.struct<(i64, i64, i64)>

gpu.module @kernels {
  gpu.func @show(%a: !llvm.ptr {llvm.byval = !record}, %b: !llvm.ptr {llvm.byval = !record, llvm.align = 16}) kernel {
    %first = llvm.load %a : !llvm.ptr -> i64
    %second = llvm.load %b : !llvm.ptr -> i64
    gpu.printf "%lld %lld\n", %first, %second : i64, i64
    gpu.return
  }
}

func.func @main() {
  %a = llvm.mlir.constant([1, 3, 5]) : !record
  %b = llvm.mlir.constant([2, 4, 6]) : !record
  %kernel = kl.kernel_ref @kernels::@show : !kl.kernel<(!record, !record)>
  %config = kl.configure grid(1) block(1)
  kl.launch %kernel<<<%config>>>(%a, %b) : (!record, !record) -> ()
  kl.synchronize
  return
}
