// Each module has its own kernel, function and variable, though the names are the same.
// The targets that they carry do not choose the chip.

gpu.module @tens [#nvvm.target<chip = "sm_70", features = "+ptx60">] {
  memref.global "private" @total : memref<i32> = dense<10>
  func.func private @step() -> i32 {
    %step = arith.constant 10 : i32
    return %step : i32
  }
  gpu.func @count() kernel {
    %total = memref.get_global @total : memref<i32>
    %step = func.call @step() : () -> i32
    %old = memref.atomic_rmw addi %step, %total[] : (i32, memref<i32>) -> i32
    gpu.printf "%d\n", %old : i32
    gpu.return
  }
}

gpu.module @ones <#gpu.select_object<1>> [#nvvm.target, #rocdl.target<chip = "gfx900">] {
  memref.global "private" @total : memref<i32> = dense<1>
  func.func private @step() -> i32 {
    %step = arith.constant 1 : i32
    return %step : i32
  }
  gpu.func @count() kernel {
    %total = memref.get_global @total : memref<i32>
    %step = func.call @step() : () -> i32
    %old = memref.atomic_rmw addi %step, %total[] : (i32, memref<i32>) -> i32
    gpu.printf "%d\n", %old : i32
    gpu.return
  }
}

gpu.module @empty {}

func.func @main() {
  %c1 = arith.constant 1 : index
  affine.for %round = 0 to 2 {
    gpu.launch_func @tens::@count blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
    gpu.launch_func @ones::@count blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
  }
  return
}
// OUT: 10
// OUT: 1
// OUT: 20
// OUT: 2
