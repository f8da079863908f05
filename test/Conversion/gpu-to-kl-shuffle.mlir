// RUN: kl-opt %s --convert-gpu-to-kl --control-flow-sink | FileCheck %s --implicit-check-not=gpu.shuffle

gpu.module @kernels {
  // CHECK-LABEL: @not_sunk_after_import
  // CHECK: kl.shuffle xor %arg0, %arg1 : f32
  // CHECK: scf.if
  func.func @not_sunk_after_import(%v: f32, %lane: i32, %p: i1) {
    %width = arith.constant 32 : i32
    %other, %valid = gpu.shuffle xor %v, %lane, %width : f32
    scf.if %p {
      gpu.printf "%f", %other : f32
    }
    return
  }

  // Only the first eight lanes need come, and only they get a valid result.
  // CHECK-LABEL: @first_lanes
  // CHECK: arith.cmpi ult, %{{[0-9]+}}, %c8_i32
  // CHECK: kl.shuffle up %arg0, %arg1 mask(%{{.*}} : i32) width(%{{.*}}) : f32
  func.func @first_lanes(%v: f32, %lane: i32) -> (f32, i1) {
    %width = arith.constant 8 : i32
    %other, %valid = gpu.shuffle up %v, %lane, %width : f32
    return %other, %valid : f32, i1
  }

  // CHECK-LABEL: @any_width
  // CHECK: kl.shuffle idx %arg0, %{{.*}} mask(%{{.*}} : i64)
  func.func @any_width(%v: f32, %lane: i32, %width: i32) -> (f32, i1) {
    %other, %valid = gpu.shuffle down %v, %lane, %width : f32
    return %other, %valid : f32, i1
  }

  // CHECK-LABEL: @rotate
  // CHECK: kl.shuffle idx %arg0,
  func.func @rotate(%v: f32) -> f32 {
    %other, %valid = gpu.rotate %v, 1, 32 : f32
    return %other : f32
  }
}
