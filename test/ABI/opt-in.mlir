// The simulator refuses large shared memory on a device where the kernel has not opted in.

// RUN: clang++ -c %S/Inputs/opt_in.cpp -o %t.main.o
// DEFINE: %{link} = --target=sm_90 --device=sim -o %t.o && clang++ %t.main.o %t.o %simulator -pthread -o %t
// DEFINE: %{run} = env KL_SIM_DEVICES=3 KL_SIM_TRACE=1 %t
// DEFINE: %{check} = 2>&1 | FileCheck %s --implicit-check-not=FuncSetAttribute --check-prefix
// RUN: kl-compile %s %{link}
// RUN: %{run} %{check}=ALONE
// RUN: %{run} threads 2>&1 | FileCheck %s --check-prefix=RACING
// RUN: kl-compile %s --launch-abi=push-pop %{link}
// RUN: %{run} %{check}=ALONE

// ALONE: {{^}}small
// ALONE: {{^}}large
// ALONE-COUNT-6: cudaFuncSetAttribute
// ALONE: {{^}}larger
// ALONE: {{^}}0 failures

// Threads that arrive together may each opt in.
// RACING: {{^}}larger
// RACING-NOT: FuncSetAttribute
// RACING: {{^}}0 failures

gpu.module @kernels {
  gpu.func @exported(%bytes: index) kernel attributes {kl.export} {
    %one = arith.constant 1 : index
    %byte = arith.constant 7 : i8
    %shared = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %last = arith.subi %bytes, %one : index
    memref.store %byte, %shared[%last] : memref<?xi8, #gpu.address_space<workgroup>>
    gpu.return
  }
  gpu.func @internal() kernel { gpu.return }
}

func.func @launch_both(%bytes: index) -> i32 {
  %config = kl.configure grid(1) block(1) shared(%bytes)
  %first = kl.launch @kernels::@exported<<<%config>>>(%bytes) : (index) -> i32
  %second = kl.launch @kernels::@internal<<<%config>>>() : () -> i32
  %status = arith.ori %first, %second : i32
  return %status : i32
}
