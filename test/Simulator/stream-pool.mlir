// RUN: kl-run %s --device=sim --devices=2 --trace 2>&1 | FileCheck %s --implicit-check-not=StreamCreate

func.func private @use_nine() {
  affine.for %i = 0 to 9 {
    %s = kl.stream_from_pool
    kl.synchronize stream(%s)
  }
  return
}

// Each device has eight streams, made when first wanted and handed out in turn.
func.func @main() {
  // CHECK-COUNT-8: StreamCreate()
  // CHECK-NEXT: StreamSynchronize(stream #8)
  // CHECK: StreamSynchronize(stream #1)
  call @use_nine() : () -> ()
  // CHECK: SetDevice(1)
  %second = arith.constant 1 : i32
  kl.set_device %second
  // CHECK-COUNT-8: StreamCreate()
  // CHECK-NEXT: StreamSynchronize(stream #16)
  // CHECK: StreamSynchronize(stream #9)
  call @use_nine() : () -> ()
  return
}
