// RUN: kl-opt %s --split-input-file --verify-diagnostics

func.func @configure_c1_grid() {
  // expected-error @+1 {{grid takes one to three dims, got 4}}
  %c = kl.configure grid(1, 1, 1, 1) block(1)
  return
}

func.func @configure_c1_block() {
  // expected-error @+1 {{block takes one to three dims, got 0}}
  %c = kl.configure grid(1) block()
  return
}

func.func @configure_c1_cluster() {
  // expected-error @+1 {{cluster takes one to three dims, got 4}}
  %c = kl.configure grid(1) block(1) cluster(1, 1, 1, 1)
  return
}

func.func @configure_c1_shared() {
  // expected-error @+1 {{shared takes one size, got 2}}
  %c = kl.configure grid(1) block(1) shared(8, 8)
  return
}

func.func @configure_c2_grid() {
  // expected-error @+1 {{grid sizes must be at least 0, got -1}}
  %c = kl.configure grid(1, -1) block(1)
  return
}

func.func @configure_c2_block() {
  // expected-error @+1 {{block sizes must be at least 1, got 0}}
  %c = kl.configure grid(1) block(0)
  return
}

func.func @configure_c2_cluster() {
  // expected-error @+1 {{cluster sizes must be at least 1, got 0}}
  %c = kl.configure grid(1) block(1) cluster(0)
  return
}

func.func @configure_c2_shared() {
  // expected-error @+1 {{shared sizes must be at least 0, got -8}}
  %c = kl.configure grid(1) block(1) shared(-8)
  return
}

func.func @operand_without_a_place(%n: index) {
  // expected-error @+1 {{grid needs 0 dynamic sizes, got 1}}
  %c = "kl.configure"(%n) <{static_grid = array<i64: 1>, static_block = array<i64: 1>,
      operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>}> : (index) -> !kl.config
  return
}

// -----

func.func @repeated_clause() {
  // expected-error @+1 {{`shared` clause can appear at most once}}
  %c = kl.configure grid(1) block(1) shared(8) shared(8)
  return
}

// -----

gpu.module @kernels {
  gpu.func @configure_on_device() kernel {
    // expected-error @+1 {{runs on the host and cannot be in device code}}
    %c = kl.configure grid(1) block(1)
    gpu.return
  }
}

// -----

func.func @synchronize_inside_launch(%n: index) {
  gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n)
             threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) {
    // expected-error @+1 {{runs on the host and cannot be in device code}}
    kl.synchronize
    gpu.terminator
  }
  return
}
