// RUN: kl-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @constants_become_literals
// CHECK-NEXT: kl.configure grid(%arg0, 4) block(4) cluster(1, 4) shared(4) stream(%arg1) cooperative programmatic {tag}
func.func @constants_become_literals(%n: index, %s: !kl.stream) -> !kl.config {
  %one = arith.constant 1 : index
  %four = arith.constant 4 : index
  %c = kl.configure grid(%n, %four, %one) block(%four, %one) cluster(%one, %four)
      shared(%four) stream(%s) cooperative programmatic {tag}
  return %c : !kl.config
}

// As literals these would not verify, though the launch may never run.
// CHECK-LABEL: @impossible_constants_stay_values
// CHECK: kl.configure grid(%c-1, 0) block(%c0) shared(%c-1)
func.func @impossible_constants_stay_values() -> !kl.config {
  %zero = arith.constant 0 : index
  %minus = arith.constant -1 : index
  %c = kl.configure grid(%minus, %zero) block(%zero) shared(%minus)
  return %c : !kl.config
}

// CHECK-LABEL: @unused_descriptions
// CHECK-NEXT: return
func.func @unused_descriptions(%p: !llvm.ptr) {
  %s = kl.stream_from_ptr %p
  %c = kl.configure grid(1) block(1) stream(%s)
  %default = kl.default_stream
  %q = kl.stream_to_ptr %default
  return
}
