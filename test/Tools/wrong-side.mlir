// RUN: %each_fails %s kl-compile --target=sm_90 | FileCheck %s -DCHIP=sm_90
// RUN: %each_fails %s kl-compile --target=gfx942 | FileCheck %s -DCHIP=gfx942
// RUN: %each_fails %s kl-opt --kl-lower | FileCheck %s -DCHIP=sm_90

func.func @thread_id() {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'gpu.thread_id' op runs on the device and cannot be in host code
  %id = gpu.thread_id x
  return
}

// -----

func.func @shuffle(%v: i32) {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'kl.shuffle' op runs on the device and cannot be in host code
  %0:2 = kl.shuffle xor %v, %v : i32
  return
}

// -----

func.func @vendor_op() {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'nvvm.barrier0' op cannot be lowered for the host
  nvvm.barrier0
  return
}

// -----

gpu.module @kernels {
  gpu.func @allocates() kernel {
    // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'gpu.alloc' op runs on the host and cannot be in device code
    %x = gpu.alloc() : memref<4xf32>
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @launches(%c: !kl.config) kernel {
    // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'kl.launch' op runs on the host and cannot be in device code
    kl.launch @launches<<<%c>>>(%c) : (!kl.config) -> ()
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @prints(%v: f32) kernel {
    // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'vector.print' op runs on the host; use gpu.printf in device code
    vector.print %v : f32
    gpu.return
  }
}

// -----

// CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'kl.synchronize' op must be inside a function
kl.synchronize

// -----

// CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: a variable cannot be used both by the host and inside gpu.launch; pass a device buffer
memref.global "private" @count : memref<index> = dense<0>
func.func @both_sides(%n: index) {
  %on_host = memref.get_global @count : memref<index>
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n) threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    %on_device = memref.get_global @count : memref<index>
    gpu.terminator
  }
  return
}

// -----

func.func @upstream_shuffle(%v: i32) {
  // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'gpu.shuffle' op runs on the device and cannot be in host code
  %0:2 = gpu.shuffle xor %v, %v, %v : i32
  return
}

// -----

gpu.module @kernels {
  gpu.func @narrows(%x: f32, %y: memref<f8E5M2>) kernel {
    // CHECK: <stdin>:[[@LINE+1]]:{{[0-9]+}}: error: 'arith.truncf' op can round only to_nearest_even for 'f8E5M2'
    %narrow = arith.truncf %x upward : f32 to f8E5M2
    memref.store %narrow, %y[] : memref<f8E5M2>
    gpu.return
  }
}
