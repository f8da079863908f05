// Complex numbers arrive whole, and multiply on the device.

gpu.module @kernels {
  gpu.func @show(%pad: i8, %a: complex<f32>, %b: complex<f64>) kernel {
    %square = complex.mul %a, %a : complex<f32>
    %a_re = complex.re %square : complex<f32>
    %a_im = complex.im %square : complex<f32>
    %b_re = complex.re %b : complex<f64>
    %b_im = complex.im %b : complex<f64>
    gpu.printf "%g %g, %g %g\n", %a_re, %a_im, %b_re, %b_im : f32, f32, f64, f64
    gpu.return
  }
}

func.func @main() {
  %pad = arith.constant 1 : i8
  %a = complex.constant [3.0 : f32, 2.0 : f32] : complex<f32>
  %b = complex.constant [-0.5, 1.0e100] : complex<f64>
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@show<<<%config>>>(%pad, %a, %b) : (i8, complex<f32>, complex<f64>) -> ()
  kl.synchronize
  return
}
// OUT: 5 12, -0.5 1e+100
