// What relocatable.cu defines.

gpu.module @kernels {
  func.func private @our_increment(i32) -> i32
  memref.global @our_factor : memref<i32>
  memref.global @their_offset : memref<i32> = dense<100>

  func.func @their_square(%x: i32) -> i32 {
    %y = arith.muli %x, %x : i32
    return %y : i32
  }

  gpu.func @theirs(%x: i32) kernel {
    %factor_at = memref.get_global @our_factor : memref<i32>
    %factor = memref.load %factor_at[] : memref<i32>
    %next = func.call @our_increment(%x) : (i32) -> i32
    %y = arith.muli %next, %factor : i32
    gpu.printf "theirs: %d\n", %y : i32
    gpu.return
  }
}
