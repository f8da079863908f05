// Arguments are promoted as in C, and conversions keep their flags and widths.

gpu.module @kernels {
  gpu.func @show() kernel {
    %true = arith.constant true
    %letter = arith.constant 75 : i8
    %short = arith.constant -300 : i16
    %int = arith.constant -42 : i32
    %long = arith.constant 1099511627776 : i64
    %index = arith.constant 255 : index
    %half = arith.constant 1.5 : f16
    %brain = arith.constant -2.0 : bf16
    %float = arith.constant 0.125 : f32
    %double = arith.constant 12345.678 : f64
    gpu.printf "no arguments\n"
    gpu.printf "%d %c %hd %d %lld %llx\n", %true, %letter, %short, %int, %long, %index
        : i1, i8, i16, i32, i64, index
    gpu.printf "%g %g %g %.2f %.1e\n", %half, %brain, %float, %double, %double : f16, bf16, f32, f64, f64
    gpu.printf "[%6d] [%-6d] [%06d] [%u] [%X] 100%%\n", %int, %int, %int, %int, %int : i32, i32, i32, i32, i32
    gpu.printf "one line, "
    gpu.printf "two calls\n"
    gpu.return
  }
}

func.func @main() {
  %config = kl.configure grid(1) block(1)
  vector.print str "before\n"
  kl.launch @kernels::@show<<<%config>>>() : () -> ()
  kl.synchronize
  vector.print str "after\n"
  return
}
// OUT: before
// OUT: no arguments
// OUT: 1 K -300 -42 1099511627776 ff
// OUT: 1.5 -2 0.125 12345.68 1.2e+04
// OUT: [   -42] [-42   ] [-00042] [4294967254] [FFFFFFD6] 100%
// OUT: one line, two calls
// OUT: after
