// Device functions return several values, recurse, and hold cross-lane ops.

gpu.module @kernels {
  func.func @fibonacci(%n: i32) -> i32 {
    %c1 = arith.constant 1 : i32
    %is_base = arith.cmpi sle, %n, %c1 : i32
    cf.cond_br %is_base, ^base, ^recurse
  ^base:
    return %n : i32
  ^recurse:
    %n1 = arith.subi %n, %c1 : i32
    %n2 = arith.subi %n1, %c1 : i32
    %a = call @fibonacci(%n1) : (i32) -> i32
    %b = call @fibonacci(%n2) : (i32) -> i32
    %sum = arith.addi %a, %b : i32
    return %sum : i32
  }

  func.func @neighbour_and_sum(%value: i32) -> (i32, i32) attributes {no_inline} {
    %c1 = arith.constant 1 : i32
    %neighbour, %in_range = kl.shuffle xor %value, %c1 : i32
    %sum = kl.warp_reduce add %value : i32
    return %neighbour, %sum : i32, i32
  }

  gpu.func @show(%first: i32) kernel {
    %thread = gpu.thread_id x
    %number = arith.index_cast %thread : index to i32
    %n = arith.addi %first, %number : i32
    %mine = func.call @fibonacci(%n) : (i32) -> i32
    %neighbour, %sum = func.call @neighbour_and_sum(%mine) : (i32) -> (i32, i32)
    gpu.printf "%d: %d %d %d\n", %n, %mine, %neighbour, %sum : i32, i32, i32, i32
    gpu.return
  }
}

func.func @main() {
  %first = arith.constant 7 : i32
  %config = kl.configure grid(1) block(4)
  kl.launch @kernels::@show<<<%config>>>(%first) : (i32) -> ()
  kl.synchronize
  return
}
// OUT-ANY: 7: 13 21 123
// OUT-ANY: 8: 21 13 123
// OUT-ANY: 9: 34 55 123
// OUT-ANY: 10: 55 34 123
