// One set of checks holds for clang's IR and for ours, and needs no emulator.

// RUN: clang --target=aarch64-linux-gnu -x cuda --cuda-host-only -nogpuinc -nogpulib --cuda-path=/nonexistent \
// RUN:   -Xclang -target-sdk-version=12.9 -S -emit-llvm %S/Inputs/aarch64.cu -o %t.clang.ll
// RUN: kl-compile %s --target=sm_90 --host-triple=aarch64-linux-gnu --host-only --emit=llvm -o %t.ours.ll
// DEFINE: %{types} = sed -E 's/ (noundef|nonnull|dead_on_return|%%[0-9a-z.]+)//g; s/@__device_stub__/@/'
// RUN: %{types} %t.clang.ll | FileCheck %s
// RUN: %{types} %t.ours.ll | FileCheck %s

// CHECK: target triple = "aarch64-unknown-linux-gnu"
// CHECK-DAG: define {{.*}} @scalars(i32, i64, float, double, ptr, i128)
// CHECK-DAG: define {{.*}} @records(i64, [2 x i64], [3 x float] alignstack(8), ptr)
// CHECK-DAG: define {{.*}} @vectors([2 x i64])
// CHECK-DAG: declare i32 @cudaLaunchKernel(ptr, [2 x i64], [2 x i64], ptr, i64, ptr)

// RUN: kl-compile %s --target=gfx942 --host-triple=aarch64-linux-gnu -o %t.o
// RUN: llvm-readelf --file-header %t.o | FileCheck %s --check-prefix=OBJECT
// OBJECT: Machine: AArch64

gpu.module @kernels {
  gpu.func @scalars(%a: i32, %b: index, %c: f32, %d: f64, %e: !llvm.ptr, %f: i128) kernel { gpu.return }
  gpu.func @records(%small: !llvm.struct<(i8, i16)>, %pair: !llvm.struct<(i32, f64)>,
                    %floats: !llvm.array<3 x f32>,
                    %large: !llvm.ptr {llvm.byval = !llvm.array<3 x i64>}) kernel { gpu.return }
  gpu.func @vectors(%v: vector<4xi32>) kernel { gpu.return }
}
