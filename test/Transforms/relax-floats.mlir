// RUN: kl-opt %s --kl-relax-floats | FileCheck %s -DFLAGS=contract -DMORE=nnan,contract
// RUN: kl-opt %s --kl-relax-floats=fast | sed 's/, \(nsz\|arcp\|contract\|afn\)/,\1/g' \
// RUN:   | FileCheck %s -DFLAGS=reassoc,nsz,arcp,contract,afn -DMORE=reassoc,nnan,nsz,arcp,contract,afn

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
}

// CHECK-LABEL: @host
// CHECK-NOT: fastmath
func.func @host(%x: f32) -> f32 {
  %square = arith.mulf %x, %x : f32
  return %square : f32
}
