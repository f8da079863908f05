// Upstream's verifier wants `gpu.container_module` above a `gpu.launch_func`.
// Our tools supply it, for an implicit, a plain or a nested module.

// RUN: kl-run %s --device=sim | FileCheck %s
// RUN: sh -c 'echo "module {"; cat %s; echo "}"' > %t.mlir
// RUN: kl-run %t.mlir --device=sim | FileCheck %s
// RUN: kl-opt %t.mlir --emit-bytecode | kl-run - --device=sim | FileCheck %s
// RUN: sh -c 'echo "module { module @inner {"; cat %s; echo "}}"' > %t.nested.mlir
// RUN: kl-compile %t.nested.mlir --target=sm_90 --emit=ptx | grep -q "entry greet"
// CHECK: launched

gpu.module @kernels {
  gpu.func @greet() kernel {
    gpu.printf "launched\n"
    gpu.return
  }
}

func.func @main() {
  %c1 = arith.constant 1 : index
  gpu.launch_func @kernels::@greet blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
  return
}
