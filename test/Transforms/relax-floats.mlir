// RUN: kl-opt %s --kl-relax-floats | FileCheck %s -DFLAGS=contract -DMORE=nnan,contract
// RUN: kl-opt %s --kl-relax-floats=fast | sed 's/, \(nsz\|arcp\|contract\|afn\)/,\1/g' \
// RUN:   | FileCheck %s -DFLAGS=reassoc,nsz,arcp,contract,afn -DMORE=reassoc,nnan,nsz,arcp,contract,afn
// RUN: kl-opt %s --kl-relax-floats --canonicalize | FileCheck %s --check-prefix=ROUNDS

gpu.module @kernels {
  func.func @helper(%x: f32) -> f32 {
    // CHECK: arith.mulf {{.*}} fastmath<[[FLAGS]]>
    %square = arith.mulf %x, %x : f32
    // CHECK: arith.addf {{.*}} fastmath<[[MORE]]>
    %sum = arith.addf %square, %x fastmath<nnan> : f32
    // CHECK: math.exp {{.*}} fastmath<[[FLAGS]]>
    %power = math.exp %sum : f32
    // CHECK: llvm.fsub {{.*}} #llvm.fastmath<{{.*}}contract
    %result = llvm.fsub %power, %x : f32
    return %result : f32
  }

  // With `contract` on both, folding would drop the rounding.
  // ROUNDS: arith.truncf
  func.func @rounds(%x: f32) -> f32 {
    %half = arith.truncf %x : f32 to f16
    %rounded = arith.extf %half : f16 to f32
    return %rounded : f32
  }
}

// CHECK-LABEL: @host
// CHECK-NOT: fastmath
func.func @host(%x: f32) -> f32 {
  %square = arith.mulf %x, %x : f32
  return %square : f32
}
