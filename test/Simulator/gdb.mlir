// gdb stops in a kernel at a line of its source.
// REQUIRES: gdb
// DEFINE: %{flags} =
// DEFINE: %{debug} = kl-compile %s --device=sim -g %{flags} -o %t.o \
// DEFINE:   && cc %t.o %simulator -o %t \
// DEFINE:   && gdb -nx -batch -ex "break gdb.mlir:19" -ex run -ex backtrace %t 2>&1 \
// DEFINE:   | FileCheck %s

// REDEFINE: %{flags} = --target=sm_90
// RUN: %{debug}
// REDEFINE: %{flags} = --target=gfx942 --no-check
// RUN: %{debug}

gpu.module @kernels {
  gpu.func @number(%x: memref<64xindex>) kernel {
    %thread = gpu.thread_id x
    // CHECK: Breakpoint 1{{.*}}, {{.*}}number{{.*}} at {{.*}}gdb.mlir:[[#@LINE+2]]
    // CHECK-NEXT: [[#@LINE+1]] memref.store
    memref.store %thread, %x[%thread] : memref<64xindex>
    gpu.return
  }
}

func.func @main() -> i32 {
  %x = kl.alloc() : memref<64xindex>
  %config = kl.configure grid(1) block(64)
  kl.launch @kernels::@number<<<%config>>>(%x) : (memref<64xindex>) -> ()
  kl.synchronize
  %success = arith.constant 0 : i32
  return %success : i32
}
