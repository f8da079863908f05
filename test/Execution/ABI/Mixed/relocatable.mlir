// Device functions and variables cross between this and the .cu file, both ways.

gpu.module @kernels {
  func.func private @their_square(i32) -> i32
  memref.global @their_offset : memref<i32>
  memref.global @our_factor : memref<i32> = dense<3>

  func.func @our_increment(%x: i32) -> i32 {
    %one = arith.constant 1 : i32
    %y = arith.addi %x, %one : i32
    return %y : i32
  }

  gpu.func @ours(%x: i32) kernel {
    %offset_at = memref.get_global @their_offset : memref<i32>
    %offset = memref.load %offset_at[] : memref<i32>
    %square = func.call @their_square(%x) : (i32) -> i32
    %y = arith.addi %square, %offset : i32
    gpu.printf "ours: %d\n", %y : i32
    gpu.return
  }

  func.func private @theirs(i32) attributes {gpu.kernel}
}

func.func @main() {
  %x = arith.constant 7 : i32
  %one = kl.configure grid(1) block(1)
  kl.launch @kernels::@ours<<<%one>>>(%x) : (i32) -> ()
  kl.synchronize
  // OUT: ours: 149
  kl.launch @kernels::@theirs<<<%one>>>(%x) : (i32) -> ()
  kl.synchronize
  // OUT: theirs: 24
  return
}
