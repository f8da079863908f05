// The .cu file defines these kernels.

!range = !llvm.struct<(i16, f64, i64)>

gpu.module @theirs {
  func.func private @iota(memref<?xi32>, !llvm.ptr {llvm.byval = !range}) attributes {gpu.kernel}
  // scale(int *, signed char, Factor)
  func.func private @_Z5scalePia6Factor(memref<4xi32>, i8, vector<2xf32>) attributes {gpu.kernel}
  // steps::reverse(int *)
  func.func private @_ZN5steps7reverseEPi(memref<4xi32>) attributes {gpu.kernel}
  func.func private @negate(memref<4xi32>) attributes {gpu.kernel}
}

gpu.module @ours {
  gpu.func @show(%x: memref<4xi32>) kernel {
    %c0 = arith.constant 0 : index
    %all = vector.load %x[%c0] : memref<4xi32>, vector<4xi32>
    %v:4 = vector.to_elements %all : vector<4xi32>
    gpu.printf "%d %d %d %d\n", %v#0, %v#1, %v#2, %v#3 : i32, i32, i32, i32
    gpu.return
  }
}

func.func private @show(%x: memref<4xi32>) {
  %one = kl.configure grid(1) block(1)
  kl.launch @ours::@show<<<%one>>>(%x) : (memref<4xi32>) -> ()
  kl.synchronize
  return
}

func.func @main() {
  %one = arith.constant 1 : i32
  %x = kl.alloc() : memref<4xi32>
  %sized = memref.cast %x : memref<4xi32> to memref<?xi32>
  %range = llvm.mlir.constant([-3 : i16, 2.5 : f64, 100 : i64]) : !range
  %range_at = llvm.alloca %one x !range : (i32) -> !llvm.ptr
  llvm.store %range, %range_at : !range, !llvm.ptr
  %six = kl.configure grid(2) block(3)
  kl.launch @theirs::@iota<<<%six>>>(%sized, %range_at) : (memref<?xi32>, !llvm.ptr) -> ()
  call @show(%x) : (memref<4xi32>) -> ()
  // OUT: 97 99 102 104

  %s = kl.stream_create
  %four = kl.configure grid(1) block(4) stream(%s)
  %offset = arith.constant -4 : i8
  %factor = arith.constant dense<[4.0, 0.5]> : vector<2xf32>
  kl.launch @theirs::@_Z5scalePia6Factor<<<%four>>>(%x, %offset, %factor) : (memref<4xi32>, i8, vector<2xf32>) -> ()
  call @show(%x) : (memref<4xi32>) -> ()
  // OUT: 190 194 200 204

  %with_shared = kl.configure grid(1) block(4) shared(60000) stream(%s)
  kl.launch @theirs::@_ZN5steps7reverseEPi<<<%with_shared>>>(%x) : (memref<4xi32>) -> ()
  call @show(%x) : (memref<4xi32>) -> ()
  // OUT: 204 200 194 190

  %negate = kl.kernel_ref @theirs::@negate : !kl.kernel<(memref<4xi32>)>
  kl.launch %negate<<<%four>>>(%x) : (memref<4xi32>) -> ()
  call @show(%x) : (memref<4xi32>) -> ()
  // OUT: -204 -200 -194 -190
  kl.stream_destroy %s
  kl.free %x : memref<4xi32>
  return
}
