// Device code calls a library from clang, which needs another that comes before it.

// DEFINE: %{bitcode} = --cuda-device-only -nogpuinc -nogpulib -fgpu-rdc -O1 -c -emit-llvm %S/Inputs/device_library.cu
// RUN: llvm-as %S/Inputs/square.ll -o %t.square.bc
// RUN: clang -x cuda --offload-arch=sm_90 --cuda-path=/nonexistent --cuda-feature=+ptx80 %{bitcode} -o %t.cuda.bc
// RUN: clang -x hip --offload-arch=gfx942 %{bitcode} -o %t.hip.bc
// DEFINE: %{cuda} = --target=sm_90 --link-bitcode=%t.square.bc --link-bitcode=%t.cuda.bc
// DEFINE: %{hip} = --target=gfx942 --link-bitcode=%t.square.bc --link-bitcode=%t.hip.bc

// RUN: kl-compile %s %{cuda} --device=sim -o %t.o && clang %t.o %simulator -o %t && %t | FileCheck %s
// RUN: kl-compile %s %{hip} --device=sim -o %t.o && clang %t.o %simulator -o %t && %t | FileCheck %s
// CHECK: polynomial(7) = 149

// RUN: kl-compile %s %{cuda} --emit=ptx | FileCheck %s --check-prefix=INLINED --implicit-check-not=polynomial --implicit-check-not=square
// INLINED: .entry evaluate(
// RUN: kl-compile %s %{cuda} -o %t.o
// RUN: %if rocm-device-libs %{ kl-compile %s %{hip} -o %t.o %}

// DEFINE: %{compile} = %fails kl-compile %s --target=sm_90 -o %t.o
// DEFINE: %{says} = | FileCheck %s --check-prefix=ERROR -DTEXT
// ERROR: error: {{.*}}[[TEXT]]
// RUN: %{compile} %{says}=polynomial
// RUN: %{compile} --link-bitcode=%t.cuda.bc %{says}=square
// RUN: %{compile} --link-bitcode=%t.hip.bc %{says}="is bitcode for amdgcn-amd-amdhsa, not for nvptx64"
// RUN: %{compile} --link-bitcode=%t.absent.bc %{says}=absent.bc

gpu.module @kernels {
  func.func private @polynomial(i32) -> i32
  gpu.func @evaluate(%x: i32) kernel {
    %y = func.call @polynomial(%x) : (i32) -> i32
    gpu.printf "polynomial(%d) = %d\n", %x, %y : i32, i32
    gpu.return
  }
}

func.func @main() {
  %x = arith.constant 7 : i32
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@evaluate<<<%config>>>(%x) : (i32) -> ()
  kl.synchronize
  return
}
