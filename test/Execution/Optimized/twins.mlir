// Identical kernels are compiled once, and a failure still names the right one.
// The simulator merges only kernels whose locations agree, so these share one.

gpu.module @kernels {
  gpu.func @first() kernel {
    gpu.printf "ran\n" loc(#same)
    gpu.return loc(#same)
  } loc(#same)
  gpu.func @second() kernel {
    gpu.printf "ran\n" loc(#same)
    gpu.return loc(#same)
  } loc(#same)
}
#same = loc("model.py":1:1)

func.func private @launch(%first: index, %second: index) {
  %one = kl.configure grid(%first) block(1)
  %other = kl.configure grid(%second) block(1)
  kl.launch @kernels::@first<<<%one>>>() : () -> ()
  kl.launch @kernels::@second<<<%other>>>() : () -> ()
  kl.synchronize
  return
}

func.func @main() {
  %none = arith.constant 0 : index
  %one = arith.constant 1 : index
  %negative = arith.constant -1 : index
  call @launch(%one, %one) : (index, index) -> ()
  call @launch(%none, %negative) : (index, index) -> ()
  return
}
// OUT: ran
// OUT: ran
// FAILS: second' failed
