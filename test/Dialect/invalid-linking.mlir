// RUN: kl-opt %s --split-input-file --verify-diagnostics

func.func @undefined() {
  // expected-error @below {{refers to @kernels::@k, which is not defined}}
  %k = kl.kernel_ref @kernels::@k : !kl.kernel<()>
  return
}

// -----

// expected-note @below {{defined here}}
func.func @host() {
  // expected-error @below {{refers to @host, which is not a kernel in a gpu.module}}
  %k = kl.kernel_ref @host : !kl.kernel<()>
  return
}

// -----

gpu.module @kernels {
  // expected-note @below {{kernel 'k' is defined here}}
  gpu.func @k(%n: i32) kernel { gpu.return }
}
func.func @wrong_type() {
  // expected-error @below {{gives '!kl.kernel<(i64)>', but the kernel is a '!kl.kernel<(i32)>'}}
  %k = kl.kernel_ref @kernels::@k : !kl.kernel<(i64)>
  return
}

// -----

gpu.module @kernels {
  gpu.func @k() kernel {
    // expected-error @below {{runs on the host and cannot be in device code}}
    %k = kl.kernel_ref @k : !kl.kernel<()>
    gpu.return
  }
}

// -----

// expected-note @below {{prior use here}}
func.func @wrong_arguments(%k: !kl.kernel<(i32)>, %config: !kl.config) {
  // expected-error @below {{expects different type than prior uses}}
  kl.launch %k<<<%config>>>() : () -> ()
  return
}

// -----

func.func @wrong_generic_arguments(%k: !kl.kernel<(i32)>, %config: !kl.config) {
  // expected-error @below {{has arguments that do not suit '!kl.kernel<(i32)>'}}
  "kl.launch"(%k, %config) <{operandSegmentSizes = array<i32: 1, 1, 0>}> : (!kl.kernel<(i32)>, !kl.config) -> ()
  return
}

// -----

func.func @no_callee(%config: !kl.config) {
  // expected-error @below {{needs a kernel's name or a !kl.kernel, and not both}}
  "kl.launch"(%config) <{operandSegmentSizes = array<i32: 0, 1, 0>}> : (!kl.config) -> ()
  return
}

// -----

func.func @two_callees(%k: !kl.kernel<()>, %config: !kl.config) {
  // expected-error @below {{needs a kernel's name or a !kl.kernel, and not both}}
  "kl.launch"(%k, %config) <{kernel = @kernels::@k, operandSegmentSizes = array<i32: 1, 1, 0>}> : (!kl.kernel<()>, !kl.config) -> ()
  return
}

// -----

func.func @unpassable(%k: !kl.kernel<(!kl.stream)>, %config: !kl.config, %s: !kl.stream) {
  // expected-error @below {{argument 0 is '!kl.stream', which cannot be passed to a kernel}}
  kl.launch %k<<<%config>>>(%s) : (!kl.stream) -> ()
  return
}

// -----

func.func @undefined_variable() {
  // expected-error @below {{refers to @kernels::@v, which is not defined}}
  %v = kl.variable @kernels::@v : memref<i32>
  return
}

// -----

// expected-note @below {{defined here}}
memref.global @v : memref<i32> = dense<0>
func.func @host_variable() {
  // expected-error @below {{which is not a writable variable in the global or constant memory of a gpu.module}}
  %v = kl.variable @v : memref<i32>
  return
}

// -----

gpu.module @kernels {
  // expected-note @below {{defined here}}
  memref.global constant @v : memref<i32> = dense<0>
}
func.func @read_only_variable() {
  // expected-error @below {{which is not a writable variable}}
  %v = kl.variable @kernels::@v : memref<i32>
  return
}

// -----

gpu.module @kernels {
  // expected-note @below {{defined here}}
  memref.global "private" @v : memref<i32, #gpu.address_space<workgroup>> = uninitialized
}
func.func @shared_variable() {
  // expected-error @below {{which is not a writable variable}}
  %v = kl.variable @kernels::@v : memref<i32>
  return
}

// -----

gpu.module @kernels {
  // expected-note @below {{defined here}}
  memref.global @v : memref<2xi32> = dense<0>
}
func.func @wrong_size() {
  // expected-error @below {{needs a buffer of 8 bytes with the identity layout, got 'memref<3xi32>'}}
  %v = kl.variable @kernels::@v : memref<3xi32>
  return
}

// -----

gpu.module @kernels {
  // expected-note @below {{defined here}}
  memref.global @v : memref<2xi32> = dense<0>
}
func.func @wrong_layout() {
  // expected-error @below {{needs a buffer of 8 bytes with the identity layout}}
  %v = kl.variable @kernels::@v : memref<2xi32, strided<[2]>>
  return
}

// -----

// expected-error @below {{kl.export applies only to a kernel with a body, or to a writable variable in a gpu.module}}
func.func @host() attributes {kl.export} { return }

// -----

gpu.module @kernels {
  // expected-error @below {{kl.export applies only to a kernel with a body}}
  func.func private @theirs() attributes {gpu.kernel, kl.export}
}

// -----

gpu.module @kernels {
  // expected-error @below {{"a-b" is not a name that C can use; give one as kl.export = "name"}}
  gpu.func @"a-b"() kernel attributes {kl.export} { gpu.return }
}

// -----

gpu.module @kernels {
  // expected-error @below {{"" is not a name that C can use}}
  gpu.func @k() kernel attributes {kl.export = ""} { gpu.return }
}

// -----

gpu.module @kernels {
  // expected-error @below {{kl.export takes a string or no value, got 1 : i64}}
  gpu.func @k() kernel attributes {kl.export = 1} { gpu.return }
}
