// Ops that reach LLVM only through simpler ones. Operands come from the host, so
// that nothing folds.

gpu.module @kernels {
  gpu.func @scalars(%x: f32, %n: i32, %z: complex<f32>, %w: complex<f32>) kernel {
    %one = arith.constant 1.0 : f32
    %two = arith.constant 2.0 : f32
    %power = math.fpowi %x, %n : f32, i32
    %cube = math.ipowi %n, %n : i32
    %clamped = math.clampf %x to [%one, %two] : f32
    gpu.printf "%g %d %g\n", %power, %cube, %clamped : f32, i32, f32
    // OUT: 15.625 27 2
    %sin, %cos = math.sincos %x : f32
    %exp = llvm.intr.exp(%x) : (f32) -> f32
    gpu.printf "%.3f %.3f %.3f\n", %sin, %cos, %exp : f32, f32, f32
    // OUT: 0.598 -0.801 12.182
    %quotient = complex.div %z, %w : complex<f32>
    %re = complex.re %quotient : complex<f32>
    %im = complex.im %quotient : complex<f32>
    %length = complex.abs %z : complex<f32>
    gpu.printf "%.3f %.3f %.3f\n", %re, %im, %length : f32, f32, f32
    // OUT: 2.200 -0.400 5.000
    gpu.return
  }

  // The tile hangs over the corner of [[1, 2], [3, 4]].
  gpu.func @tiles(%at: index, %fill: i32) workgroup(%grid: memref<2x2xi32, #gpu.address_space<workgroup>>) kernel {
    %c0 = arith.constant 0 : index
    %values = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
    vector.store %values, %grid[%c0, %c0] : memref<2x2xi32, #gpu.address_space<workgroup>>, vector<2x2xi32>
    %tile = vector.transfer_read %grid[%at, %c0], %fill : memref<2x2xi32, #gpu.address_space<workgroup>>, vector<2x3xi32>
    %e:6 = vector.to_elements %tile : vector<2x3xi32>
    gpu.printf "%d %d %d, %d %d %d\n", %e#0, %e#1, %e#2, %e#3, %e#4, %e#5 : i32, i32, i32, i32, i32, i32
    // OUT: 3 4 9, 9 9 9
    gpu.return
  }
}

func.func @main() {
  %x = arith.constant 2.5 : f32
  %n = arith.constant 3 : i32
  %z = complex.constant [3.0 : f32, 4.0 : f32] : complex<f32>
  %w = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  %at = arith.constant 1 : index
  %fill = arith.constant 9 : i32
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@scalars<<<%config>>>(%x, %n, %z, %w) : (f32, i32, complex<f32>, complex<f32>) -> ()
  kl.launch @kernels::@tiles<<<%config>>>(%at, %fill) : (index, i32) -> ()
  kl.synchronize
  return
}
