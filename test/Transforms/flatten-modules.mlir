// RUN: kl-opt %s --kl-flatten-modules --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=" module" --implicit-check-not=@nested

// CHECK: gpu.module @kernels {
gpu.module @kernels {
  gpu.func @k() kernel { gpu.return }
}
// CHECK: func.func private @helper() {
func.func private @helper() { return }
func.func private @defined_inside()

module @nested {
  // CHECK: gpu.module @[[KERNELS:kernels_[0-9]+]] {
  gpu.module @kernels {
    memref.global @v : memref<i32> = dense<0>
    gpu.func @k() kernel { gpu.return }
  }
  // CHECK: func.func private @[[HELPER:helper_[0-9]+]](
  // CHECK-NEXT: kl.launch @[[KERNELS]]::@k<<<
  func.func private @helper(%config: !kl.config) {
    kl.launch @kernels::@k<<<%config>>>() : () -> ()
    return
  }
  // CHECK: func.func @defined_inside() {
  // CHECK: call @[[HELPER]](
  func.func @defined_inside() {
    %config = kl.configure grid(1) block(1)
    call @helper(%config) : (!kl.config) -> ()
    return
  }
}

// CHECK: func.func @top(
// CHECK-NEXT: call @helper()
// CHECK-NEXT: call @defined_inside()
// CHECK-NEXT: kl.launch @kernels::@k<<<
// CHECK-NEXT: kl.kernel_ref @[[KERNELS]]::@k :
// CHECK-NEXT: kl.variable @[[KERNELS]]::@v :
func.func @top(%config: !kl.config) {
  call @helper() : () -> ()
  call @defined_inside() : () -> ()
  kl.launch @kernels::@k<<<%config>>>() : () -> ()
  %k = kl.kernel_ref @nested::@kernels::@k : !kl.kernel<()>
  %v = kl.variable @nested::@kernels::@v : memref<i32>
  return
}

// -----

// A public name stays, so the private one outside gives way.
// CHECK: memref.global "private" @[[MOVED:name_[0-9]+]] :
// CHECK: memref.get_global @[[MOVED]] :
// CHECK: func.func @name()
memref.global "private" @name : memref<i32> = dense<0>
func.func @user() {
  %v = memref.get_global @name : memref<i32>
  return
}
module {
  module {
    func.func @name() { return }
  }
}

// -----

// expected-note @below {{the other is here}}
func.func @twice() { return }
module {
  // expected-error @below {{two modules have a public symbol named "twice", and one object can hold only one}}
  func.func @twice() { return }
}

// -----

// expected-note @below {{the other is here}}
func.func private @mismatched(i32)
module {
  // expected-error @below {{two modules have a public symbol named "mismatched"}}
  func.func @mismatched() { return }
}
