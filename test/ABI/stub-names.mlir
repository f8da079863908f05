// An exported kernel has the symbols that each compiler's `<<<>>>` asks for.

// DEFINE: %{symbols} = llvm-nm --extern-only --defined-only --no-sort %t.o | sort -k3 | grep -v kl_on_error
// RUN: kl-compile %s --target=sm_90 --embed=ptx -o %t.o
// RUN: %{symbols} | FileCheck %s --check-prefix=CUDA --implicit-check-not={{.}}
// CUDA: [[MANGLED:[0-9a-f]+]] T _Z20__device_stub__scaleiPf
// CUDA: [[MANGLED]] T _Z5scaleiPf
// CUDA: [[NESTED:[0-9a-f]+]] T _ZN4step19__device_stub__stepEi
// CUDA: [[NESTED]] T _ZN4step4stepEi
// CUDA: [[PLAIN:[0-9a-f]+]] T __device_stub__plain
// CUDA: [[RENAMED:[0-9a-f]+]] T __device_stub__renamed
// CUDA: {{.*}} T host
// CUDA: [[PLAIN]] T plain
// CUDA: [[RENAMED]] T renamed

// HIP's key is a handle in data, apart from the stub.
// RUN: kl-compile %s --target=gfx942 -o %t.o
// RUN: %{symbols} | FileCheck %s --check-prefix=HIP --implicit-check-not={{.}}
// HIP: {{.*}} T _Z20__device_stub__scaleiPf
// HIP: {{.* [DR]}} _Z5scaleiPf
// HIP: {{.*}} T _ZN4step19__device_stub__stepEi
// HIP: {{.* [DR]}} _ZN4step4stepEi
// HIP: {{.*}} T __device_stub__plain
// HIP: {{.*}} T __device_stub__renamed
// HIP: {{.*}} T host
// HIP: {{.* [DR]}} plain
// HIP: {{.* [DR]}} renamed

// The device knows a kernel by its exported name.
// RUN: kl-compile %s --target=sm_90 --emit=ptx | FileCheck %s --check-prefix=PTX
// PTX-DAG: .entry renamed(
// PTX-DAG: .entry _Z5scaleiPf(

// With no arguments, the array still has a slot, which the popped configuration follows.
// RUN: kl-opt %s --convert-kl-to-runtime=target=sm_90 | FileCheck %s --check-prefix=ARRAY
// ARRAY-LABEL: llvm.func @plain()
// ARRAY: %[[ARRAY:.*]] = llvm.alloca {{.*}}alignment = 16
// ARRAY: llvm.getelementptr {{.*}}%[[ARRAY]][8]
// ARRAY: llvm.call @__cudaPopCallConfiguration(
// ARRAY: llvm.call @cudaLaunchKernel({{.*}}, %[[ARRAY]],

gpu.module @kernels {
  gpu.func @plain() kernel { gpu.return }
  gpu.func @"not C"() kernel attributes {kl.export = "renamed"} { gpu.return }
  gpu.func @scale(%n: i32, %x: !llvm.ptr) kernel attributes {kl.export = "_Z5scaleiPf"} { gpu.return }
  // The namespace has the function's name.
  gpu.func @step(%n: i32) kernel attributes {kl.export = "_ZN4step4stepEi"} { gpu.return }
  gpu.func @internal() kernel { gpu.return }
}

func.func @host() {
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@"not C"<<<%config>>>() : () -> ()
  kl.launch @kernels::@internal<<<%config>>>() : () -> ()
  return
}
