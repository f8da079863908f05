// A declared kernel is found under the name that its compiler gave it.

// DEFINE: %{needs} = -o %t.o && llvm-nm --undefined-only %t.o | FileCheck %s --implicit-check-not=Register --check-prefix
// RUN: kl-compile %s --target=sm_90 %{needs}=PLAIN
// RUN: kl-compile %s --target=sm_90 --launch-abi=push-pop %{needs}=PLAIN
// RUN: kl-compile %s --target=sm_90 --external-kernels=clang %{needs}=STUB
// RUN: kl-compile %s --target=gfx942 %{needs}=PLAIN
// RUN: kl-compile %s --target=gfx942 --launch-abi=push-pop %{needs}=STUB

// PLAIN-DAG: U k{{$}}
// PLAIN-DAG: U _Z1kiPf
// PLAIN-DAG: U _ZN1n2knEi
// PLAIN-DAG: U _Z4fillIfEvPT_
// STUB-DAG: U __device_stub__k{{$}}
// STUB-DAG: U _Z16__device_stub__kiPf
// STUB-DAG: U _ZN1n17__device_stub__knEi
// STUB-DAG: U _Z19__device_stub__fillIfEvPT_

gpu.module @theirs {
  func.func private @k() attributes {gpu.kernel}
  func.func private @_Z1kiPf(i32, memref<4xf32>) attributes {gpu.kernel}
  llvm.func @_ZN1n2knEi(i32) attributes {gpu.kernel}
  func.func private @_Z4fillIfEvPT_(memref<4xf32>) attributes {gpu.kernel}
}

func.func @host(%config: !kl.config, %n: i32, %x: memref<4xf32>) {
  kl.launch @theirs::@k<<<%config>>>() : () -> ()
  kl.launch @theirs::@_Z1kiPf<<<%config>>>(%n, %x) : (i32, memref<4xf32>) -> ()
  kl.launch @theirs::@_ZN1n2knEi<<<%config>>>(%n) : (i32) -> ()
  kl.launch @theirs::@_Z4fillIfEvPT_<<<%config>>>(%x) : (memref<4xf32>) -> ()
  return
}
