// A negative base keeps its power under --fast-math.
// RUN: kl-run %s --device=sim --target=sm_90 --fast-math | FileCheck %s
// CHECK: -8.00

// It is lost only to a program that asks for NVIDIA's approximation itself.
// RUN: sed 's/%%exponent : f32$/%%exponent fastmath<afn> : f32/' %s \
// RUN:   | kl-run - --device=sim --target=sm_90 | grep nan

gpu.module @kernels {
  gpu.func @power(%base: f32, %exponent: f32) kernel attributes {kl.export} {
    %power = math.powf %base, %exponent : f32
    gpu.printf "%.2f\n", %power : f32
    gpu.return
  }
}

func.func @main() {
  %base = arith.constant -2.0 : f32
  %exponent = arith.constant 3.0 : f32
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@power<<<%config>>>(%base, %exponent) : (f32, f32) -> ()
  kl.synchronize
  return
}
