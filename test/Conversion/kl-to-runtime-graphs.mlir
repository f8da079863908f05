// RUN: kl-opt %s --kl-shard-kernels --convert-kl-to-runtime=target=sm_90 | FileCheck %s -DAPI=cuda
// RUN: kl-opt %s --kl-shard-kernels --convert-kl-to-runtime=target=gfx942 | FileCheck %s -DAPI=hip
// RUN: %fails kl-compile %s --target=sm_80 --sdk-version=11.8 -o %t.o | FileCheck %s --check-prefix=OLD
// RUN: sed 's,// INSIDE ,,' %s | %fails kl-compile - --target=sm_90 -o %t.o | FileCheck %s --check-prefix=STRUCT

gpu.module @kernels {
  gpu.func @takes(%pair: !llvm.ptr {llvm.byval = !llvm.struct<(i32, f64)>}) kernel attributes {kl.export} {
    gpu.return
  }
}

// The key holds the buffer and the byte. The body runs on the stream that comes back.
// CHECK-LABEL: llvm.func @fill(%arg0: !llvm.ptr,
// CHECK: %[[STATE:.*]] = llvm.mlir.addressof @kl.graph.
// CHECK: %[[SLOT:.*]] = llvm.getelementptr %[[KEY:.*]][48]
// CHECK: "llvm.intr.memset"(%[[KEY]],
// CHECK: llvm.store %arg0, %[[SLOT]]
// CHECK: %[[MODE:.*]] = llvm.call @kl.begin_graph(%[[STATE]], %[[KEY]], %{{.*}}, %[[SLOT]])
// CHECK: llvm.cond_br
// CHECK: %[[STREAM:.*]] = llvm.load %[[SLOT]]
// CHECK: llvm.call @[[API]]MemsetAsync({{.*}}, %[[STREAM]])
// CHECK: %[[STATUS:.*]] = llvm.call @kl.end_graph(%[[STATE]], %[[MODE]], %arg0)
// CHECK: llvm.call @kl.check(%[[STATUS]],
func.func @fill(%s: !kl.stream, %x: memref<?xi8>, %v: i8) {
  // OLD: [[#@LINE+1]]:3: error: {{.*}}12.0
  kl.graph stream(%s) {
    kl.memset %x, %v stream(%s) : memref<?xi8>, i8
  }
  return
}

// A struct's contents are in the key too.
// CHECK-LABEL: llvm.func @by_value(%arg0: !llvm.ptr)
// CHECK: "llvm.intr.memcpy"(%{{.*}}, %arg0,
// CHECK: llvm.call @kl.begin_graph(
func.func @by_value(%pair: !llvm.ptr) {
  kl.graph {
    %config = kl.configure grid(1) block(1)
    kl.launch @kernels::@takes<<<%config>>>(%pair) : (!llvm.ptr) -> ()
    // INSIDE %next = llvm.getelementptr %pair[16] : (!llvm.ptr) -> !llvm.ptr, i8
    // STRUCT: [[#@LINE+1]]:5: error: {{.*}} needs the address of a struct to be worked out outside
    // INSIDE kl.launch @kernels::@takes<<<%config>>>(%next) : (!llvm.ptr) -> ()
  }
  return
}

// CHECK-LABEL: llvm.func @pool
// CHECK: %[[STATUS:.*]] = llvm.call @kl.stream_from_pool(%[[SLOT:.*]]) :
// CHECK: llvm.call @kl.check(%[[STATUS]],
// CHECK: %[[STREAM:.*]] = llvm.load %[[SLOT]]
// CHECK: llvm.return %[[STREAM]]
func.func @pool() -> !kl.stream {
  %s = kl.stream_from_pool
  return %s : !kl.stream
}
