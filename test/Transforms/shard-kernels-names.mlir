// RUN: kl-opt %s --kl-shard-kernels=single | FileCheck %s --implicit-check-not=@unused

// CHECK-LABEL: @run
func.func @run(%c: !kl.config) {
  // CHECK-NEXT: kl.launch @shard0::@same<<<
  kl.launch @first::@same<<<%c>>>() : () -> ()
  // CHECK-NEXT: kl.launch @shard0::@same_1<<<
  kl.launch @second::@same<<<%c>>>() : () -> ()
  // CHECK-NEXT: kl.launch @shard0::@add_one_f32<<<
  kl.launch @second::@"add-one.f32"<<<%c>>>() : () -> ()
  // CHECK-NEXT: kl.launch @shard0::@k_2d<<<
  kl.launch @second::@"2d"<<<%c>>>() : () -> ()
  return
}

// CHECK: gpu.module @shard0
// CHECK: gpu.func @same() kernel {
// CHECK-NEXT: call @helper()
gpu.module @first {
  func.func @helper() { return }
  func.func @unused() { return }
  gpu.func @same() kernel {
    func.call @helper() : () -> ()
    gpu.return
  }
}

// CHECK: gpu.func @same_1() kernel attributes {kl.source_name = "same"}
// CHECK-NEXT: call @helper_1()
// CHECK: gpu.func @add_one_f32() kernel attributes {kl.source_name = "add-one.f32"}
// CHECK-NOT: gpu.module
gpu.module @second {
  func.func @helper() { return }
  gpu.func @same() kernel {
    func.call @helper() : () -> ()
    gpu.return
  }
  gpu.func @"add-one.f32"() kernel { gpu.return }
  gpu.func @"2d"() kernel { gpu.return }
}
