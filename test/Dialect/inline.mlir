// RUN: kl-opt %s --inline | FileCheck %s --implicit-check-not=call

gpu.module @kernels {
  func.func private @partner(%v: i32) -> i32 {
    %other, %in_range = kl.shuffle xor %v, %v : i32
    return %other : i32
  }
  // CHECK-LABEL: func.func @exchange
  // CHECK-NEXT: kl.shuffle xor
  func.func @exchange(%v: i32) -> i32 {
    %other = func.call @partner(%v) : (i32) -> i32
    return %other : i32
  }
  gpu.func @swap(%v: i32) kernel { gpu.return }
}

func.func private @enqueue(%blocks: index, %v: i32) -> i32 {
  %c = kl.configure grid(%blocks) block(32)
  %status = kl.launch @kernels::@swap<<<%c>>>(%v) : (i32) -> i32
  return %status : i32
}

// CHECK-LABEL: func.func @run
// CHECK-NEXT: kl.configure grid(7) block(32)
// CHECK-NEXT: kl.launch @kernels::@swap
func.func @run(%v: i32) -> i32 {
  %blocks = arith.constant 7 : index
  %status = call @enqueue(%blocks, %v) : (index, i32) -> i32
  return %status : i32
}
