// RUN: kl-opt %s | kl-opt | FileCheck %s
// RUN: kl-opt %s --mlir-print-op-generic | kl-opt | FileCheck %s
// RUN: kl-opt %s --emit-bytecode | kl-opt | FileCheck %s

// CHECK-LABEL: @streams
func.func @streams() {
  // CHECK-NEXT: kl.default_stream
  %default = kl.default_stream
  // CHECK-NEXT: %[[S:.*]] = kl.stream_create
  %s = kl.stream_create
  // CHECK-NEXT: %[[P:.*]] = kl.stream_to_ptr %[[S]]
  %p = kl.stream_to_ptr %s
  // CHECK-NEXT: %[[T:.*]] = kl.stream_from_ptr %[[P]]
  %t = kl.stream_from_ptr %p
  // CHECK-NEXT: kl.stream_destroy %[[T]]
  kl.stream_destroy %t
  return
}

// CHECK-LABEL: @events(%arg0: !kl.stream, %arg1: !kl.event)
func.func @events(%s: !kl.stream, %given: !kl.event) {
  // CHECK-NEXT: %[[E:.*]] = kl.event_create
  %e = kl.event_create
  // CHECK-NEXT: kl.event_record %[[E]]{{$}}
  kl.event_record %e
  // CHECK-NEXT: kl.event_record %[[E]] stream(%arg0)
  kl.event_record %e stream(%s)
  // CHECK-NEXT: kl.event_wait %arg1{{$}}
  kl.event_wait %given
  // CHECK-NEXT: kl.event_wait %arg1 stream(%arg0)
  kl.event_wait %given stream(%s)
  // CHECK-NEXT: kl.event_destroy %[[E]]
  kl.event_destroy %e
  return
}
