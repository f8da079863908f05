// Relocatable code with no kernel of its own is a library for other objects' kernels.

// REQUIRES: cuda
// RUN: kl-compile %s --target=sm_90,sm_100 --rdc -o %t.library.o
// RUN: nvcc -arch=sm_90 -rdc=true -c %S/../Execution/ABI/Mixed/relocatable.cu -o %t.user.o
// RUN: nvcc -arch=sm_90 -dlink %t.library.o %t.user.o -o %t.linked.o
// RUN: clang++ %t.library.o %t.user.o %t.linked.o %cudart -o %t
// RUN: %t 2>&1 | count 0

gpu.module @library {
  memref.global @our_factor : memref<i32> = dense<3>
  func.func @our_increment(%x: i32) -> i32 {
    %one = arith.constant 1 : i32
    %y = arith.addi %x, %one : i32
    return %y : i32
  }
}

func.func @main() { return }

// Functions alone are enough.
// RUN: grep -v memref.global %s | kl-compile - --target=sm_90 --rdc -o %t.functions.o
// RUN: llvm-nm %t.functions.o | FileCheck %s
// CHECK: U __cudaRegisterLinkedBinary
