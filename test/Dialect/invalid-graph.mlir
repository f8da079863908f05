// RUN: kl-opt %s --split-input-file --verify-diagnostics

func.func @graph_c1_load(%x: memref<i32>) {
  kl.graph {
    // expected-error @+1 {{has effects that a replay of its kl.graph would skip}}
    %v = memref.load %x[] : memref<i32>
  }
  return
}

// -----

func.func @graph_c1_store(%x: memref<i32>, %v: i32) {
  kl.graph {
    // expected-error @+1 {{has effects that a replay of its kl.graph would skip}}
    memref.store %v, %x[] : memref<i32>
  }
  return
}

// -----

func.func @graph_c1_call() {
  kl.graph {
    // expected-error @+1 {{has effects that a replay of its kl.graph would skip}}
    func.call @graph_c1_call() : () -> ()
  }
  return
}

// -----

func.func @graph_c1_alloc() {
  kl.graph {
    // expected-error @+1 {{has effects that a replay of its kl.graph would skip}}
    %x = kl.alloc() : memref<i32>
  }
  return
}

// -----

func.func @graph_c1_wait() {
  kl.graph {
    // expected-error @+1 {{has effects that a replay of its kl.graph would skip}}
    kl.synchronize
  }
  return
}

// -----

func.func @graph_c1_event(%e: !kl.event) {
  kl.graph {
    // expected-error @+1 {{has effects that a replay of its kl.graph would skip}}
    kl.event_record %e
  }
  return
}

// -----

func.func @graph_c1_pool() {
  kl.graph {
    // expected-error @+1 {{has effects that a replay of its kl.graph would skip}}
    %s = kl.stream_from_pool
  }
  return
}

// -----

func.func @graph_c1_nested() {
  kl.graph {
    // expected-error @+1 {{has effects that a replay of its kl.graph would skip}}
    kl.graph {}
  }
  return
}

// -----

module attributes {gpu.container_module} {
gpu.module @kernels {
  gpu.func @k() kernel { gpu.return }
}
func.func @graph_c1_blocking(%n: index) {
  kl.graph {
    // expected-error @+1 {{has effects that a replay of its kl.graph would skip}}
    gpu.launch_func @kernels::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  }
  return
}
}

// -----

func.func @graph_c2_copy(%x: memref<i32>, %s: !kl.stream) {
  kl.graph stream(%s) {
    // expected-error @+1 {{must be on the stream of its kl.graph}}
    kl.memcpy %x, %x : memref<i32>, memref<i32>
  }
  return
}

// -----

func.func @graph_c2_fill(%x: memref<i32>, %v: i32, %s: !kl.stream) {
  kl.graph {
    // expected-error @+1 {{must be on the stream of its kl.graph}}
    kl.memset %x, %v stream(%s) : memref<i32>, i32
  }
  return
}

// -----

gpu.module @kernels {
  gpu.func @k() kernel { gpu.return }
}
func.func @graph_c2_launch(%s: !kl.stream, %other: !kl.stream) {
  kl.graph stream(%s) {
    %c = kl.configure grid(1) block(1) stream(%other)
    // expected-error @+1 {{must be on the stream of its kl.graph}}
    kl.launch @kernels::@k<<<%c>>>() : () -> ()
  }
  return
}

// -----

gpu.module @kernels {
  gpu.func @k() kernel { gpu.return }
}
func.func @graph_c2_config(%c: !kl.config) {
  kl.graph {
    // expected-error @+1 {{needs its configuration straight from a kl.configure}}
    kl.launch @kernels::@k<<<%c>>>() : () -> ()
  }
  return
}

// -----

gpu.module @kernels {
  gpu.func @k() kernel { gpu.return }
}
func.func @graph_c3() {
  kl.graph {
    %c = kl.configure grid(1) block(1)
    // expected-error @+1 {{cannot have a status in a kl.graph}}
    %status = kl.launch @kernels::@k<<<%c>>>() : () -> i32
  }
  return
}

// -----

func.func @graph_c4(%x: memref<*xi32>) {
  kl.graph {
    // expected-error @+1 {{uses an unranked memref from outside its kl.graph}}
    %rank = memref.rank %x : memref<*xi32>
  }
  return
}

// -----

func.func @graph_c1_in_branch(%p: i1) {
  kl.graph {
    scf.if %p {
      // expected-error @+1 {{has effects that a replay of its kl.graph would skip}}
      vector.print str "once"
    }
  }
  return
}
