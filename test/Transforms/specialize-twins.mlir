// RUN: kl-opt %s --kl-specialize-kernels | FileCheck %s --implicit-check-not='gpu.func @twin'
// RUN: kl-opt %s --kl-specialize-kernels=keep-locations | FileCheck %s --check-prefix=ALL
// RUN: kl-compile %s --target=sm_90 --emit=ptx | FileCheck %s --check-prefix=PTX --implicit-check-not=twin
// RUN: kl-compile %s --target=sm_90 --emit=ptx -g | grep '\.entry twin' | count 2
// RUN: kl-compile %s --target=sm_90 --emit=ptx --no-optimize | grep '\.entry twin' | count 2
// RUN: kl-compile %s --target=sm_90 --embed=ptx -o - | llvm-strings | grep -x twin_elsewhere

// ALL: gpu.func @twin(
// ALL: gpu.func @twin_elsewhere(
// PTX: .entry first(

gpu.module @a {
  memref.global "private" @count : memref<i32> = dense<1>
  gpu.func @first(%x: memref<i32>, %v: i32) kernel {
    memref.store %v, %x[] : memref<i32>
    gpu.return
  }
  gpu.func @twin(%x: memref<i32>, %v: i32) kernel {
    memref.store %v, %x[] : memref<i32>
    gpu.return
  }
  gpu.func @other_constant(%x: memref<i32>, %v: i32) kernel {
    memref.store %v, %x[] : memref<i32>
    gpu.return
  }
  gpu.func @other_block(%x: memref<i32>, %v: i32) kernel {
    memref.store %v, %x[] : memref<i32>
    gpu.return
  }
  gpu.func @sets(%v: i32) kernel {
    %count = memref.get_global @count : memref<i32>
    memref.store %v, %count[] : memref<i32>
    gpu.return
  }
  gpu.func @asserts(%ok: i1) kernel {
    cf.assert %ok, "no"
    gpu.return
  }
  gpu.func @other_line(%ok: i1) kernel {
    cf.assert %ok, "no"
    gpu.return
  }
  gpu.func @never_wraps(%v: i32) kernel {
    %sum = llvm.add %v, %v overflow<nsw> : i32
    gpu.return
  }
  gpu.func @other_flags(%v: i32) kernel {
    %sum = llvm.add %v, %v : i32
    gpu.return
  }
}

gpu.module @b {
  memref.global "private" @count : memref<i32> = dense<1>
  gpu.func @twin_elsewhere(%x: memref<i32>, %v: i32) kernel {
    memref.store %v, %x[] : memref<i32>
    gpu.return
  }
  gpu.func @other_variable(%v: i32) kernel {
    %count = memref.get_global @count : memref<i32>
    memref.store %v, %count[] : memref<i32>
    gpu.return
  }
}

func.func @launch(%c: !kl.config, %x: memref<i32>, %v: i32, %ok: i1) {
  %seven = arith.constant 7 : i32
  %one = kl.configure grid(1) block(1)
  // A launch remembers its kernel's name, for messages.
  // CHECK: kl.launch @a::@first<<<%arg0>>>(%arg1, %arg2) :
  // CHECK-NEXT: kl.launch @a::@first{{.*}} {kl.source_name = "twin"}
  // CHECK-NEXT: kl.launch @a::@first{{.*}} {kl.source_name = "twin_elsewhere"}
  kl.launch @a::@first<<<%c>>>(%x, %v) : (memref<i32>, i32) -> ()
  kl.launch @a::@twin<<<%c>>>(%x, %v) : (memref<i32>, i32) -> ()
  kl.launch @b::@twin_elsewhere<<<%c>>>(%x, %v) : (memref<i32>, i32) -> ()

  // These only look alike.
  // CHECK-NEXT: kl.launch @a::@other_constant<<<
  // CHECK-NEXT: kl.launch @a::@other_block<<<
  // CHECK-NEXT: kl.launch @a::@sets<<<
  // CHECK-NEXT: kl.launch @b::@other_variable<<<
  // CHECK-NEXT: kl.launch @a::@asserts<<<
  // CHECK-NEXT: kl.launch @a::@other_line<<<
  // CHECK-NEXT: kl.launch @a::@never_wraps<<<
  // CHECK-NEXT: kl.launch @a::@other_flags<<<
  kl.launch @a::@other_constant<<<%c>>>(%x, %seven) : (memref<i32>, i32) -> ()
  kl.launch @a::@other_block<<<%one>>>(%x, %v) : (memref<i32>, i32) -> ()
  kl.launch @a::@sets<<<%c>>>(%v) : (i32) -> ()
  kl.launch @b::@other_variable<<<%c>>>(%v) : (i32) -> ()
  kl.launch @a::@asserts<<<%c>>>(%ok) : (i1) -> ()
  kl.launch @a::@other_line<<<%c>>>(%ok) : (i1) -> ()
  kl.launch @a::@never_wraps<<<%c>>>(%v) : (i32) -> ()
  kl.launch @a::@other_flags<<<%c>>>(%v) : (i32) -> ()
  return
}
