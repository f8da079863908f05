// RUN: kl-opt %s | kl-opt | FileCheck %s
// RUN: kl-opt %s --mlir-print-op-generic | kl-opt | FileCheck %s
// RUN: kl-opt %s --emit-bytecode | kl-opt | FileCheck %s
// RUN: kl-opt %s --canonicalize --cse | FileCheck %s --check-prefix=FOLDED

gpu.module @kernels {
  gpu.func @k(%x: memref<?xi8>) kernel { gpu.return }
}

// CHECK-LABEL: @empty
// CHECK-NEXT: kl.graph {
// CHECK-NEXT: }
// CHECK-NEXT: kl.graph stream(%arg0) attributes {note} {
// FOLDED-LABEL: @empty
// FOLDED-NEXT: return
func.func @empty(%s: !kl.stream) {
  kl.graph {}
  kl.graph stream(%s) attributes {note} {}
  return
}

// Each graph enqueues its work, however alike the two are.
// CHECK-LABEL: @twice
// CHECK-NEXT: kl.graph stream(%arg0) {
// CHECK-NEXT: kl.memset %arg1, %arg2 stream(%arg0)
// FOLDED-LABEL: @twice
// FOLDED-COUNT-2: kl.memset
func.func @twice(%s: !kl.stream, %x: memref<?xi8>, %v: i8) {
  kl.graph stream(%s) { kl.memset %x, %v stream(%s) : memref<?xi8>, i8 }
  kl.graph stream(%s) { kl.memset %x, %v stream(%s) : memref<?xi8>, i8 }
  return
}

// The default stream may be spelled either way, and pure ops may steer the work.
// CHECK-LABEL: @steered
// CHECK: kl.graph {
// CHECK: scf.if
// CHECK-NEXT: kl.launch %arg2<<<
// CHECK: kl.memcpy
func.func @steered(%x: memref<?xi8>, %p: i1, %k: !kl.kernel<(memref<?xi8>)>) {
  %default = kl.default_stream
  %config = kl.configure grid(1) block(1) stream(%default)
  kl.graph {
    scf.if %p {
      kl.launch %k<<<%config>>>(%x) : (memref<?xi8>) -> ()
    }
    kl.memcpy %x, %x : memref<?xi8>, memref<?xi8>
  }
  return
}

// Two may be different streams.
// CHECK-LABEL: @pool
// CHECK-COUNT-2: = kl.stream_from_pool{{$}}
// FOLDED-LABEL: @pool
// FOLDED-COUNT-2: kl.stream_from_pool
func.func @pool() -> (!kl.stream, !kl.stream) {
  %first = kl.stream_from_pool
  %second = kl.stream_from_pool
  return %first, %second : !kl.stream, !kl.stream
}
