// Format version 1. Never edit this file or its bytecode twin.

gpu.module @prebuilt attributes {
    kl.objects = [#gpu.object<#nvvm.target<chip = "sm_90">, assembly = ".version 8.0">]} {
  llvm.func @k() attributes {gpu.kernel}
}

func.func @host(%x: memref<?xi8>, %v: i8) {
  %s = kl.stream_from_pool
  kl.graph stream(%s) {
    %config = kl.configure grid(1) block(32) stream(%s)
    kl.launch @prebuilt::@k<<<%config>>>() {kl.source_name = "twin"} : () -> ()
  }
  kl.graph {
    kl.memset %x, %v : memref<?xi8>, i8
  }
  return
}
