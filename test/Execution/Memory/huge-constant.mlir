// Over 4 MiB, an NVIDIA image has no PTX and its data is written into the cubin.
// Splats keep this file and the archive small.
// GPUS: sm_80 sm_90 sm_100 sm_120

gpu.module @kernels {
  memref.global "private" constant @table : memref<1048576xi32> = dense<305419896>
  memref.global "private" @beside : memref<4097xi32> = dense<-5>
  memref.global "private" constant @small : memref<2xi32> = dense<[8, 9]>

  gpu.func @read(%end: index) kernel {
    %table_end = arith.constant 1048575 : index
    %beside_end = arith.constant 4096 : index
    %table = memref.get_global @table : memref<1048576xi32>
    %beside = memref.get_global @beside : memref<4097xi32>
    %small = memref.get_global @small : memref<2xi32>
    %i = arith.muli %end, %table_end : index
    %j = arith.muli %end, %beside_end : index
    %a = memref.load %table[%i] : memref<1048576xi32>
    %b = memref.load %beside[%j] : memref<4097xi32>
    %c = memref.load %small[%end] : memref<2xi32>
    memref.store %a, %beside[%j] : memref<4097xi32>
    gpu.printf "%x %d %d\n", %a, %b, %c : i32, i32, i32
    gpu.return
  }
}

func.func @main() {
  %config = kl.configure grid(1) block(1)
  affine.for %end = 0 to 2 {
    kl.launch @kernels::@read<<<%config>>>(%end) : (index) -> ()
    kl.synchronize
  }
  return
}
// OUT: 12345678 -5 8
// OUT: 12345678 -5 9
