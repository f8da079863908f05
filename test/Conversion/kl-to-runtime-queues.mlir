// RUN: kl-opt %s --convert-kl-to-runtime=target=sm_90 | FileCheck %s -DAPI=cuda
// RUN: kl-opt %s --convert-kl-to-runtime=target=gfx942 | FileCheck %s -DAPI=hip

// CHECK-LABEL: llvm.func @events(%arg0: !llvm.ptr, %arg1: !llvm.ptr)
// CHECK: %[[STATUS:.*]] = llvm.call @[[API]]EventRecord(%arg1, %arg0)
// CHECK: llvm.call @kl.check(%[[STATUS]],
// CHECK: llvm.call @[[API]]StreamWaitEvent(%arg0, %arg1,
// CHECK: llvm.call @[[API]]EventDestroy(%arg1)
// CHECK: llvm.call @[[API]]StreamDestroy(%arg0)
func.func @events(%s: !kl.stream, %e: !kl.event) {
  kl.event_record %e stream(%s)
  kl.event_wait %e stream(%s)
  kl.event_destroy %e
  kl.stream_destroy %s
  return
}

// CHECK-LABEL: llvm.func @memory
// CHECK: llvm.call @[[API]]MallocAsync({{.*}}, %arg0)
// CHECK: llvm.call @[[API]]MemsetAsync({{.*}}, %arg0)
// CHECK: llvm.call @[[API]]MemcpyAsync({{.*}}, %arg0)
// CHECK: llvm.call @[[API]]FreeAsync({{.*}}, %arg0)
func.func @memory(%s: !kl.stream, %host: memref<4xi8>, %v: i8) {
  %x = kl.alloc() stream(%s) : memref<4xi8>
  kl.memset %x, %v stream(%s) : memref<4xi8>, i8
  kl.memcpy %host, %x stream(%s) : memref<4xi8>, memref<4xi8>
  kl.free %x stream(%s) : memref<4xi8>
  return
}

// CHECK-LABEL: llvm.func @waits
// CHECK: llvm.call @[[API]]DeviceSynchronize()
// CHECK: llvm.call @kl.check
// CHECK-NEXT: %[[STATUS:.*]] = llvm.call @[[API]]StreamSynchronize(%arg0)
// CHECK-NEXT: llvm.return %[[STATUS]]
func.func @waits(%s: !kl.stream) -> i32 {
  kl.synchronize
  %status = kl.synchronize stream(%s) -> i32
  return %status : i32
}
