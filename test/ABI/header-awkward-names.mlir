// No name in the IR can stop the header from compiling.

// RUN: kl-compile %s --target=sm_90 --emit=header -o %t.h
// RUN: FileCheck %s --input-file=%t.h
// RUN: clang -x c -fsyntax-only -include %t.h /dev/null
// RUN: clang -x c++ -fsyntax-only -include %t.h /dev/null
// CHECK: __global__ void {{.*}}with_dash(void);

gpu.module @kernels {
  gpu.func @"with-dash"() kernel { gpu.return }
  gpu.func @"2nd */ ??/"() kernel { gpu.return }
  gpu.func @int() kernel { gpu.return }
  gpu.func @delete() kernel { gpu.return }
  gpu.func @int32_t() kernel { gpu.return }
  gpu.func @kl_on_error() kernel { gpu.return }
  // The second has the name of the first one's struct.
  gpu.func @pair(%p: complex<f32>) kernel { gpu.return }
  gpu.func @pair_arg0_t() kernel { gpu.return }
}

func.func @switch() { return }
func.func @new() { return }
