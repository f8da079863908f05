// RUN: kl-opt %s --split-input-file --verify-diagnostics

gpu.module @kernels {
  gpu.func @k() kernel { gpu.return }
}
func.func @launch_c1_undefined(%c: !kl.config) {
  // expected-error @+1 {{refers to @kernels::@other, which is not defined}}
  kl.launch @kernels::@other<<<%c>>>() : () -> ()
  return
}

// -----

gpu.module @kernels {
  // expected-note @+1 {{defined here}}
  gpu.func @k() { gpu.return }
}
func.func @launch_c1_device_function(%c: !kl.config) {
  // expected-error @+1 {{refers to @kernels::@k, which is not a kernel}}
  kl.launch @kernels::@k<<<%c>>>() : () -> ()
  return
}

// -----

gpu.module @kernels {
  // expected-note @+1 {{defined here}}
  llvm.func @k(%x: i32) -> i32 attributes {gpu.kernel} { llvm.return %x : i32 }
}
func.func @launch_c2(%c: !kl.config, %x: i32) {
  // expected-error @+1 {{returns 'i32', but a kernel must return nothing}}
  kl.launch @kernels::@k<<<%c>>>(%x) : (i32) -> ()
  return
}

// -----

gpu.module @kernels {
  // expected-note @+1 {{defined here}}
  gpu.func @k(%x: i32, %y: i32) kernel { gpu.return }
}
func.func @launch_c3_too_few(%c: !kl.config) {
  // expected-error @+1 {{passes 0 arguments, but the kernel takes 2}}
  kl.launch @kernels::@k<<<%c>>>() : () -> ()
  return
}

// -----

gpu.module @kernels {
  // expected-note @+1 {{defined here}}
  gpu.func @k() kernel { gpu.return }
}
func.func @launch_c3_too_many(%c: !kl.config, %x: i32, %y: i32) {
  // expected-error @+1 {{passes 2 arguments, but the kernel takes 0}}
  kl.launch @kernels::@k<<<%c>>>(%x, %y) : (i32, i32) -> ()
  return
}

// -----

gpu.module @kernels {
  // expected-note @+1 {{defined here}}
  llvm.func @k(%x: !llvm.ptr) attributes {gpu.kernel} { llvm.return }
}
func.func @launch_c3_lowered(%c: !kl.config, %x: memref<?xf32>) {
  // expected-error @+1 {{passes 5 parameters, but the kernel takes 1}}
  kl.launch @kernels::@k<<<%c>>>(%x) : (memref<?xf32>) -> ()
  return
}

// -----

gpu.module @kernels {
  // expected-note @+1 {{defined here}}
  gpu.func @k(%x: i32, %y: memref<?xf32>) kernel { gpu.return }
}
func.func @launch_c4(%c: !kl.config, %x: i32, %y: memref<4xf32>) {
  // expected-error @+1 {{passes 'memref<4xf32>' for argument 1, but the kernel takes 'memref<?xf32>'}}
  kl.launch @kernels::@k<<<%c>>>(%x, %y) : (i32, memref<4xf32>) -> ()
  return
}

// -----

gpu.module @kernels {
  // expected-note @+1 {{defined here}}
  llvm.func @k(%x: i16) attributes {gpu.kernel} { llvm.return }
}
func.func @launch_c4_lowered(%c: !kl.config, %x: index) {
  // expected-error @+1 {{passes 'index' for argument 0, but the kernel takes 'i16'}}
  kl.launch @kernels::@k<<<%c>>>(%x) : (index) -> ()
  return
}

// -----

gpu.module @kernels {
  // expected-note @+1 {{defined here}}
  gpu.func @k(%x: memref<4xf32, 3>) kernel { gpu.return }
}
func.func @shared_argument(%c: !kl.config, %x: memref<4xf32, 3>) {
  // expected-error @+1 {{the host cannot pass workgroup or private memory}}
  kl.launch @kernels::@k<<<%c>>>(%x) : (memref<4xf32, 3>) -> ()
  return
}

// -----

gpu.module @kernels {
  // expected-note @+1 {{defined here}}
  gpu.func @k(%x: memref<4xf32, affine_map<(i) -> (i mod 2)>>) kernel { gpu.return }
}
func.func @unstrided_argument(%c: !kl.config, %x: memref<4xf32, affine_map<(i) -> (i mod 2)>>) {
  // expected-error @+1 {{a kernel needs a strided layout}}
  kl.launch @kernels::@k<<<%c>>>(%x) : (memref<4xf32, affine_map<(i) -> (i mod 2)>>) -> ()
  return
}

// -----

gpu.module @kernels {
  // expected-note @+1 {{defined here}}
  gpu.func @k(%x: tensor<4xf32>) kernel { gpu.return }
}
func.func @tensor_argument(%c: !kl.config, %x: tensor<4xf32>) {
  // expected-error @+1 {{argument 0 is 'tensor<4xf32>', which cannot be passed to a kernel}}
  kl.launch @kernels::@k<<<%c>>>(%x) : (tensor<4xf32>) -> ()
  return
}

// -----

// expected-note @+1 {{defined here}}
func.func @host() { return }
func.func @launch_c1_host_function(%c: !kl.config) {
  // expected-error @+1 {{refers to @host, which is not a kernel in a gpu.module}}
  kl.launch @host<<<%c>>>() : () -> ()
  return
}

// -----

func.func @wide_status(%c: !kl.config) {
  // expected-error @+1 {{must be 32-bit signless integer, but got 'i64'}}
  %status = kl.launch @kernels::@k<<<%c>>>() : () -> i64
  return
}
