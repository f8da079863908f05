// Any value moves in the fewest 32-bit words.

// RUN: kl-opt %s --convert-kl-to-nvvm | FileCheck %s -DMOVE=nvvm.shfl.sync --implicit-check-not=nvvm.shfl.sync
// RUN: kl-opt %s --convert-kl-to-rocdl | FileCheck %s -DMOVE=rocdl.ds_bpermute --implicit-check-not=rocdl.ds_bpermute

gpu.module @kernels {
  // CHECK-LABEL: @bit(
  // CHECK: [[MOVE]]
  func.func @bit(%v: i1, %lane: i32) -> i1 {
    %0:2 = kl.shuffle idx %v, %lane : i1
    return %0#0 : i1
  }

  // CHECK-LABEL: @half(
  // CHECK: [[MOVE]]
  func.func @half(%v: f16, %lane: i32) -> f16 {
    %0:2 = kl.shuffle idx %v, %lane : f16
    return %0#0 : f16
  }

  // CHECK-LABEL: @four_bytes(
  // CHECK: [[MOVE]]
  func.func @four_bytes(%v: vector<4xi8>, %lane: i32) -> vector<4xi8> {
    %0:2 = kl.shuffle idx %v, %lane : vector<4xi8>
    return %0#0 : vector<4xi8>
  }

  // CHECK-LABEL: @many_bits(
  // CHECK: [[MOVE]]
  func.func @many_bits(%v: vector<32xi1>, %lane: i32) -> vector<32xi1> {
    %0:2 = kl.shuffle idx %v, %lane : vector<32xi1>
    return %0#0 : vector<32xi1>
  }

  // CHECK-LABEL: @complex_half(
  // CHECK: [[MOVE]]
  func.func @complex_half(%v: complex<f16>, %lane: i32) -> complex<f16> {
    %0:2 = kl.shuffle idx %v, %lane : complex<f16>
    return %0#0 : complex<f16>
  }

  // CHECK-LABEL: @square(
  // CHECK: [[MOVE]]
  func.func @square(%v: vector<2x2xi8>, %lane: i32) -> vector<2x2xi8> {
    %0:2 = kl.shuffle idx %v, %lane : vector<2x2xi8>
    return %0#0 : vector<2x2xi8>
  }

  // CHECK-LABEL: @odd_width(
  // CHECK-COUNT-2: [[MOVE]]
  func.func @odd_width(%v: i33, %lane: i32) -> i33 {
    %0:2 = kl.shuffle idx %v, %lane : i33
    return %0#0 : i33
  }

  // CHECK-LABEL: @double(
  // CHECK-COUNT-2: [[MOVE]]
  func.func @double(%v: f64, %lane: i32) -> f64 {
    %0:2 = kl.shuffle idx %v, %lane : f64
    return %0#0 : f64
  }

  // CHECK-LABEL: @index(
  // CHECK-COUNT-2: [[MOVE]]
  func.func @index(%v: index, %lane: i32) -> index {
    %0:2 = kl.shuffle idx %v, %lane : index
    return %0#0 : index
  }

  // CHECK-LABEL: @pointer(
  // CHECK-COUNT-2: [[MOVE]]
  func.func @pointer(%v: !llvm.ptr, %lane: i32) -> !llvm.ptr {
    %0:2 = kl.shuffle idx %v, %lane : !llvm.ptr
    return %0#0 : !llvm.ptr
  }

  // CHECK-LABEL: @three_halves(
  // CHECK-COUNT-2: [[MOVE]]
  func.func @three_halves(%v: vector<3xbf16>, %lane: i32) -> vector<3xbf16> {
    %0:2 = kl.shuffle idx %v, %lane : vector<3xbf16>
    return %0#0 : vector<3xbf16>
  }

  // CHECK-LABEL: @three_floats(
  // CHECK-COUNT-3: [[MOVE]]
  func.func @three_floats(%v: vector<3xf32>, %lane: i32) -> vector<3xf32> {
    %0:2 = kl.shuffle idx %v, %lane : vector<3xf32>
    return %0#0 : vector<3xf32>
  }

  // CHECK-LABEL: @complex_double(
  // CHECK-COUNT-4: [[MOVE]]
  func.func @complex_double(%v: complex<f64>, %lane: i32) -> complex<f64> {
    %0:2 = kl.shuffle idx %v, %lane : complex<f64>
    return %0#0 : complex<f64>
  }
}
