// A launch stops at its first failed call, whose error is its status.

// RUN: echo 'const void *signatures[2];' | clang -c -x c - -o %t.none.o
// RUN: clang -c %S/Inputs/recorder.c -o %t.recorder.o
// DEFINE: %{link} = --target=sm_90 --embed=ptx -o %t.o && clang %t.o %t.recorder.o %t.none.o -o %t
// DEFINE: %{check} = %t | FileCheck %s --check-prefix

// RUN: kl-compile %s --no-optimize --launch-abi=push-pop %{link}
// RUN: env RECORDER_FAILS=Push %{check}=PUSH
// PUSH: {{^}}0
// PUSH-NEXT: __cudaPushCallConfiguration
// PUSH-NEXT: 701
// RUN: env RECORDER_FAILS=Pop %{check}=POP
// POP: {{^}}0
// POP: __cudaPopCallConfiguration
// POP-NEXT: 701
// RUN: env RECORDER_FAILS=Launch %{check}=LAUNCH
// LAUNCH: {{^}}0
// LAUNCH: cudaLaunch
// LAUNCH-NEXT: 701

// RUN: kl-compile %s --no-optimize --launch-abi=legacy %{link}
// RUN: env RECORDER_FAILS=Setup %{check}=SETUP
// SETUP: cudaSetupArgument size 4 offset 0
// SETUP-NEXT: cudaSetupArgument size 4 offset 4
// SETUP-NEXT: 701
// RUN: env RECORDER_FAILS=Launch %{check}=LAUNCH

gpu.module @kernels {
  gpu.func @k(%a: i32, %b: i32, %c: i32) kernel { gpu.return }
}

func.func @main() {
  %n = arith.constant 1 : i32
  %config = kl.configure grid(1) block(1)
  %first = kl.launch @kernels::@k<<<%config>>>(%n, %n, %n) : (i32, i32, i32) -> i32
  vector.print %first : i32
  %second = kl.launch @kernels::@k<<<%config>>>(%n, %n, %n) : (i32, i32, i32) -> i32
  vector.print %second : i32
  return
}
