// An SDK version picks the calls that clang picks for it.

// DEFINE: %{cuda} = kl-compile %s --no-optimize --target=sm_80 --embed=ptx --emit=llvm
// DEFINE: %{hip} = kl-compile %s --no-optimize --target=gfx942 --emit=llvm
// DEFINE: %{calls} = | grep ^declare | FileCheck %s --implicit-check-not=Configur --implicit-check-not=BinaryEnd --implicit-check-not=Launch --check-prefixes
// RUN: %{cuda} --sdk-version=8.0 %{calls}=LEGACY,NARROW
// RUN: %{cuda} --sdk-version=9.1 %{calls}=LEGACY,WIDE
// RUN: %{cuda} --sdk-version=9.2 %{calls}=PUSH,LAUNCH,WIDE
// RUN: %{cuda} --sdk-version=10.0 %{calls}=PUSH,LAUNCH
// RUN: %{cuda} --sdk-version=10.1 %{calls}=PUSH,LAUNCH,END
// RUN: %{cuda} --sdk-version=13 %{calls}=PUSH,LAUNCH,END
// RUN: %{cuda} --sdk-version=9.0 --launch-abi=direct %{calls}=LAUNCH
// RUN: %{cuda} %{calls}=LAUNCH,END,WIDE
// RUN: %{hip} --sdk-version=3.1 %{calls}=HIP-LEGACY
// RUN: %{hip} --sdk-version=6.3 %{calls}=PUSH,LAUNCH
// RUN: %{hip} --sdk-version=6.3 --launch-abi=legacy %{calls}=HIP-LEGACY

// LEGACY-DAG: @cudaConfigureCall(
// LEGACY-DAG: @cudaSetupArgument(ptr, i64, i64)
// LEGACY-DAG: @cudaLaunch(ptr)
// HIP-LEGACY-DAG: @hipConfigureCall(
// HIP-LEGACY-DAG: @hipSetupArgument(ptr, i64, i64)
// HIP-LEGACY-DAG: @hipLaunchByPtr(ptr)
// PUSH-DAG: PushCallConfiguration(
// PUSH-DAG: PopCallConfiguration(ptr, ptr, ptr, ptr)
// LAUNCH-DAG: LaunchKernel(
// END-DAG: @__cudaRegisterFatBinaryEnd(ptr)
// NARROW-DAG: @__cudaRegisterVar(ptr, ptr, ptr, ptr, i32, i32, i32, i32)
// WIDE-DAG: @__cudaRegisterVar(ptr, ptr, ptr, ptr, i32, i64, i32, i32)

// DEFINE: %{says} = | FileCheck %s --check-prefix=ERROR -DTEXT
// ERROR: error: [[TEXT]]
// RUN: %fails %{cuda} --sdk-version=new %{says}="sdk-version 'new' is not a version such as 12.4"
// RUN: %fails %{cuda} --sdk-version=13.0 --launch-abi=legacy %{says}="the runtime of sdk-version 13.0 lacks this launch-abi"
// RUN: %fails %{cuda} --sdk-version=9.1 --launch-abi=push-pop %{says}="the runtime of sdk-version 9.1 lacks this launch-abi"
// RUN: %fails %{cuda} --sdk-version=6.5 --launch-abi=direct %{says}="the runtime of sdk-version 6.5 lacks this launch-abi"
// RUN: %fails %{cuda} --host-triple=x86_64-pc-windows-msvc %{says}="host-triple 'x86_64-pc-windows-msvc' is not supported"
// RUN: %fails %{hip} --rdc %{says}="rdc is for NVIDIA chips"

gpu.module @kernels {
  memref.global @count : memref<i32> = dense<0> {kl.export}
  gpu.func @k(%n: i32) kernel { gpu.return }
}

func.func @host(%n: i32) {
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@k<<<%config>>>(%n) : (i32) -> ()
  return
}
