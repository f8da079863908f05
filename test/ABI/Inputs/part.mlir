// Copies of this differ in PART alone, so all their private names are equal.

gpu.module @kernels {
  memref.global "private" @launches : memref<i32> = dense<0>
  gpu.func @speak() kernel {
    %one = arith.constant 1 : i32
    %launches = memref.get_global @launches : memref<i32>
    %before = memref.atomic_rmw addi %one, %launches[] : (i32, memref<i32>) -> i32
    gpu.printf "PART after %d\n", %before : i32
    gpu.return
  }
  gpu.func @exported_PART() kernel { gpu.return }
}

func.func private @helper() {
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@speak<<<%config>>>() : () -> ()
  %launches = kl.variable @kernels::@launches : memref<i32>
  kl.synchronize keep(%launches : memref<i32>)
  return
}

func.func @run_PART() {
  call @helper() : () -> ()
  return
}
