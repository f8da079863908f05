// RUN: kl-opt %s --kl-resolve-exports --split-input-file --verify-diagnostics -o %t
// RUN: FileCheck %s --input-file=%t
// RUN: kl-opt %t --kl-resolve-exports --split-input-file | FileCheck %s

// CHECK-LABEL: gpu.module @first
gpu.module @first {
  // CHECK: @asked() kernel attributes {kl.export = "asked"}
  gpu.func @asked() kernel attributes {kl.export} { gpu.return }
  // CHECK: @launched() kernel {
  gpu.func @launched() kernel { gpu.return }
  // CHECK: @referred() kernel {
  gpu.func @referred() kernel { gpu.return }
  // CHECK: @unused() kernel attributes {kl.export = "unused"}
  gpu.func @unused() kernel { gpu.return }
  // CHECK: @"with-dash"() kernel attributes {kl.export = "with_dash"}
  gpu.func @"with-dash"() kernel { gpu.return }
  // The C library, the host code and a later explicit export have these names.
  // CHECK: @memset() kernel {
  // CHECK: @host() kernel {
  // CHECK: @claimed() kernel {
  gpu.func @memset() kernel { gpu.return }
  gpu.func @host() kernel { gpu.return }
  gpu.func @claimed() kernel { gpu.return }
  // CHECK: @theirs() attributes {gpu.kernel}
  func.func private @theirs() attributes {gpu.kernel}
  // CHECK: @table : {{.*}} {kl.export = "table", kl.visible}
  // CHECK: @copied : {{.*}} {kl.visible}
  // CHECK: @inner : memref<i32> = dense<0>{{$}}
  memref.global @table : memref<i32> = dense<0> {kl.export}
  memref.global @copied : memref<i32> = dense<0>
  memref.global @inner : memref<i32> = dense<0>
}

// CHECK-LABEL: gpu.module @second
gpu.module @second {
  // CHECK: @unused() kernel {
  gpu.func @unused() kernel { gpu.return }
  // CHECK: @other() kernel attributes {kl.export = "claimed"}
  gpu.func @other() kernel attributes {kl.export = "claimed"} { gpu.return }
}

func.func @host(%config: !kl.config) {
  kl.launch @first::@asked<<<%config>>>() : () -> ()
  kl.launch @first::@launched<<<%config>>>() : () -> ()
  %k = kl.kernel_ref @first::@referred : !kl.kernel<()>
  %v = kl.variable @first::@copied : memref<i32>
  return
}

// -----

gpu.module @first {
  // expected-note @below {{by this}}
  gpu.func @k() kernel attributes {kl.export} { gpu.return }
}
gpu.module @second {
  // expected-error @below {{the name "k" is already taken in this object}}
  memref.global @v : memref<i32> = dense<0> {kl.export = "k"}
}

// -----

// expected-note @below {{by this}}
func.func private @__device_stub__k()
gpu.module @kernels {
  // expected-error @below {{the name "k" is already taken in this object}}
  gpu.func @k() kernel attributes {kl.export} { gpu.return }
}

// -----

// expected-note @below {{by this}}
func.func @k() { return }
gpu.module @kernels {
  // expected-error @below {{the name "k" is already taken in this object}}
  func.func private @k() attributes {gpu.kernel}
}
