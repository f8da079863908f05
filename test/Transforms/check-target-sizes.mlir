// RUN: kl-opt %s --kl-check-target=target=sm_90 --verify-diagnostics

func.func @at_the_limits(%n: index) {
  %zero = arith.constant 0 : index
  %0 = kl.configure grid(2147483647, 65535, 65535) block(16, 1, 64) shared(232448)
  %1 = kl.configure grid(32) block(1024) cluster(16)
  %2 = kl.configure grid(%n) block(%n) cluster(%n) shared(%n)
  %3 = kl.configure grid(0) block(%zero)
  return
}

func.func @block(%n: index) {
  // expected-error @+1 {{block x is 2048, above the limit of 1024 on sm_90; use smaller blocks and a larger grid}}
  %0 = kl.configure grid(1) block(2048)
  // expected-error @+1 {{block z is 65, above the limit of 64 on sm_90}}
  %1 = kl.configure grid(1) block(1, 1, 65)
  // expected-error @+1 {{a block of 1056 threads is above the limit of 1024 on sm_90; use smaller blocks}}
  %2 = kl.configure grid(1) block(33, 32, %n)
  return
}

func.func @grid() {
  // expected-error @+1 {{grid x is 2147483648, above the limit of 2147483647 on sm_90; move blocks to another dim, or loop in the kernel}}
  %0 = kl.configure grid(2147483648) block(1)
  // expected-error @+1 {{grid y is 65536, above the limit of 65535 on sm_90}}
  %1 = kl.configure grid(1, 65536) block(1)
  return
}

func.func @computed_sizes() {
  %zero = arith.constant 0 : index
  %size = arith.constant 64 : index
  %negative = arith.subi %zero, %size : index
  %square = arith.muli %size, %size : index
  // expected-error @+1 {{grid x is -64, but must be at least 0}}
  %0 = kl.configure grid(%negative) block(1)
  // expected-error @+1 {{block y is 0, but must be at least 1}}
  %1 = kl.configure grid(1) block(1, %zero)
  // expected-error @+1 {{cluster x is -64, but must be at least 1}}
  %2 = kl.configure grid(1) block(1) cluster(%negative)
  // expected-error @+1 {{shared is -64, but must be at least 0}}
  %3 = kl.configure grid(1) block(1) shared(%negative)
  // expected-error @+1 {{block x is 4096, above the limit of 1024}}
  %4 = kl.configure grid(1) block(%square)
  return
}

func.func @cluster() {
  // expected-error @+1 {{cluster x is 17, above the limit of 16 on sm_90; use a smaller cluster}}
  %0 = kl.configure grid(17) block(1) cluster(17)
  // expected-error @+1 {{a cluster of 32 blocks is above the limit of 16 on sm_90; use a smaller cluster}}
  %1 = kl.configure grid(8, 4) block(1) cluster(8, 4)
  // expected-error @+1 {{cluster y is 2, which does not divide the grid's 5; round the grid up to a multiple of 2}}
  %2 = kl.configure grid(4, 5) block(1) cluster(2, 2)
  return
}

func.func @shared() {
  // expected-error @+1 {{232449 bytes of dynamic shared memory are above the limit of 232448 on sm_90; use smaller tiles}}
  %0 = kl.configure grid(1) block(1) shared(232449)
  return
}
