// Narrow and wide scalars alternate, so each needs the right size and alignment.

gpu.module @kernels {
  gpu.func @integers(%a: i1, %b: i64, %c: i8, %d: i16, %e: i1, %f: index, %g: i3, %h: i32, %i: i24) kernel {
    %a32 = arith.extui %a : i1 to i32
    %c32 = arith.extsi %c : i8 to i32
    %d32 = arith.extsi %d : i16 to i32
    %e32 = arith.extui %e : i1 to i32
    %g32 = arith.extui %g : i3 to i32
    %i32 = arith.extsi %i : i24 to i32
    gpu.printf "%d %lld %d %d %d %lld %d %d %d\n", %a32, %b, %c32, %d32, %e32, %f, %g32, %h, %i32
        : i32, i64, i32, i32, i32, index, i32, i32, i32
    gpu.return
  }
  gpu.func @floats(%a: f16, %b: f64, %c: bf16, %d: f32) kernel {
    %a64 = arith.extf %a : f16 to f64
    %c64 = arith.extf %c : bf16 to f64
    %d64 = arith.extf %d : f32 to f64
    gpu.printf "%g %.15g %g %g\n", %a64, %b, %c64, %d64 : f64, f64, f64, f64
    gpu.return
  }
  gpu.func @wide(%a: i8, %b: i128) kernel {
    %c64 = arith.constant 64 : i128
    %shifted = arith.shrui %b, %c64 : i128
    %high = arith.trunci %shifted : i128 to i64
    %low = arith.trunci %b : i128 to i64
    gpu.printf "%llx %llx\n", %high, %low : i64, i64
    gpu.return
  }
}

func.func @main() {
  %config = kl.configure grid(1) block(1)
  %true = arith.constant true
  %false = arith.constant false
  %i3 = arith.constant 5 : i3
  %i8 = arith.constant -100 : i8
  %i16 = arith.constant -30000 : i16
  %i24 = arith.constant -8000000 : i24
  %i32 = arith.constant 2000000000 : i32
  %i64 = arith.constant -123456789012345 : i64
  %i128 = arith.constant 0x1122334455667788AABBCCDDEEFF0011 : i128
  %index = arith.constant 5000000000 : index
  %f16 = arith.constant -1.5 : f16
  %bf16 = arith.constant 98304.0 : bf16
  %f32 = arith.constant 0.25 : f32
  %f64 = arith.constant 1.23456789012345 : f64
  kl.launch @kernels::@integers<<<%config>>>(%true, %i64, %i8, %i16, %false, %index, %i3, %i32, %i24)
      : (i1, i64, i8, i16, i1, index, i3, i32, i24) -> ()
  kl.synchronize
  kl.launch @kernels::@floats<<<%config>>>(%f16, %f64, %bf16, %f32) : (f16, f64, bf16, f32) -> ()
  kl.synchronize
  kl.launch @kernels::@wide<<<%config>>>(%i8, %i128) : (i8, i128) -> ()
  kl.synchronize
  return
}
// OUT: 1 -123456789012345 -100 -30000 0 5000000000 5 2000000000 -8000000
// OUT: -1.5 1.23456789012345 98304 0.25
// OUT: 1122334455667788 aabbccddeeff0011
