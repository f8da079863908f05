// RUN: kl-opt %s --convert-kl-to-gpu --split-input-file --verify-diagnostics

gpu.module @kernels {
  gpu.func @k() kernel { gpu.return }
}
func.func @status() {
  %c = kl.configure grid(1) block(1)
  // expected-error @+1 {{upstream's gpu dialect cannot express a launch's status; lower with --kl-lower instead}}
  %status = kl.launch @kernels::@k<<<%c>>>() : () -> i32
  return
}

// -----

gpu.module @kernels {
  gpu.func @k() kernel { gpu.return }
}
func.func @given_configuration(%c: !kl.config) {
  // expected-error @+1 {{a configuration that is chosen at run time}}
  kl.launch @kernels::@k<<<%c>>>() : () -> ()
  return
}

// -----

gpu.module @kernels {
  gpu.func @k() kernel { gpu.return }
}
func.func @cooperative() {
  %c = kl.configure grid(1) block(1) cooperative
  // expected-error @+1 {{a cooperative launch}}
  kl.launch @kernels::@k<<<%c>>>() : () -> ()
  return
}

// -----

gpu.module @kernels {
  gpu.func @k() kernel { gpu.return }
}
func.func @launch_on_stream(%s: !kl.stream) {
  %c = kl.configure grid(1) block(1) stream(%s)
  // expected-error @+1 {{a launch on a given stream}}
  kl.launch @kernels::@k<<<%c>>>() : () -> ()
  return
}

// -----

func.func @wait_status() {
  // expected-error @+1 {{a wait's status}}
  %status = kl.synchronize -> i32
  return
}

// -----

func.func @wait_for_stream(%s: !kl.stream) {
  // expected-error @+1 {{a wait for a given stream}}
  kl.synchronize stream(%s)
  return
}

// -----

func.func @memory_on_stream(%s: !kl.stream) {
  // expected-error @+1 {{a memory op on a given stream}}
  %x = kl.alloc() stream(%s) : memref<f32>
  return
}

// -----

func.func @own_stream() {
  // expected-error @+1 {{cannot express 'kl.stream_create'}}
  %s = kl.stream_create
  return
}

// -----

func.func @event() {
  // expected-error @+1 {{cannot express 'kl.event_create'}}
  %e = kl.event_create
  return
}

// -----

func.func @mask(%v: i32) {
  // expected-error @+1 {{a lane mask}}
  %0:2 = kl.shuffle xor %v, %v mask(%v : i32) : i32
  return
}

// -----

func.func @width(%v: i32) {
  // expected-error @+1 {{a width that is above 32 or chosen at run time}}
  %0:2 = kl.shuffle xor %v, %v width(%v) : i32
  return
}

// -----

func.func @pointer(%p: !llvm.ptr, %lane: i32) {
  // expected-error @+1 {{a shuffle of this type}}
  %0:2 = kl.shuffle xor %p, %lane : !llvm.ptr
  return
}

// -----

func.func @masked_reduction(%v: i32) {
  // expected-error @+1 {{a lane mask}}
  %0 = kl.warp_reduce add %v mask(%v : i32) : i32
  return
}

// -----

func.func @vote(%p: i1) {
  // expected-error @+1 {{cannot express 'kl.vote'}}
  %0 = kl.vote any %p : i1
  return
}

// -----

func.func @cluster_barrier() {
  // expected-error @+1 {{cannot express 'kl.cluster_barrier'}}
  kl.cluster_barrier
  return
}

// -----

func.func @returned_configuration() -> !kl.config {
  // expected-error @+1 {{a configuration or stream that is passed on}}
  %c = kl.configure grid(1) block(1)
  return %c : !kl.config
}

// -----

gpu.module @kernels {
  // expected-error @+1 {{cannot express kl.non_portable_cluster}}
  gpu.func @k() kernel attributes {kl.non_portable_cluster} { gpu.return }
}

// -----

gpu.module @kernels {
  // expected-error @+1 {{cannot express kl.amdgpu}}
  gpu.func @k() kernel attributes {kl.amdgpu = #kl.amdgpu<num_vgpr = 32>} { gpu.return }
}
