// No name that MLIR allows may upset an assembler.

// RUN: kl-compile %s --no-optimize --target=sm_90 -o %t.o
// RUN: kl-compile %s --no-optimize --target=gfx942 -o %t.o
// RUN: kl-compile %s --no-optimize --target=sm_90 --emit=ptx | FileCheck %s

gpu.module @"my-kernels" {
  // CHECK: .entry with_dash(
  gpu.func @"with-dash"() kernel { gpu.return }
  // CHECK: .entry with_dot(
  gpu.func @with.dot() kernel { gpu.return }
  // CHECK: .entry k_7(
  gpu.func @"7"() kernel { gpu.return }
  // CHECK: .entry WARP_SZ_1(
  gpu.func @WARP_SZ() kernel { gpu.return }
  // CHECK: .entry caf__(
  gpu.func @"café"() kernel { gpu.return }
}

func.func @run(%c: !kl.config) {
  kl.launch @"my-kernels"::@"with-dash"<<<%c>>>() : () -> ()
  kl.launch @"my-kernels"::@with.dot<<<%c>>>() : () -> ()
  kl.launch @"my-kernels"::@"7"<<<%c>>>() : () -> ()
  kl.launch @"my-kernels"::@WARP_SZ<<<%c>>>() : () -> ()
  kl.launch @"my-kernels"::@"café"<<<%c>>>() : () -> ()
  return
}
