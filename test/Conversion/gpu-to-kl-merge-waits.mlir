// RUN: kl-opt %s --convert-gpu-to-kl=merge-waits | FileCheck %s --implicit-check-not=kl.synchronize
// RUN: kl-opt %s --convert-gpu-to-kl | FileCheck %s --check-prefix=PLAIN

!buffer = memref<4xi32>

module attributes {gpu.container_module} {
gpu.module @m {
  gpu.func @k() kernel { gpu.return }
  gpu.func @takes(%x: !buffer) kernel { gpu.return }
  gpu.func @by_value(%p: !llvm.ptr {llvm.byval = i64}) kernel { gpu.return }
}

func.func private @unknown()

// CHECK-LABEL: @chain
// CHECK: kl.free
// CHECK-NEXT: kl.synchronize
// PLAIN-LABEL: @chain
// PLAIN-COUNT-6: kl.synchronize
// PLAIN-LABEL: @loops
func.func @chain(%n: index, %v: i32, %host: !buffer) {
  %x = gpu.alloc() : !buffer
  gpu.memset %x, %v : !buffer, i32
  gpu.memcpy %x, %host : !buffer, !buffer
  %twice = arith.addi %n, %n : index
  %result = memref.alloc() : !buffer
  gpu.launch_func @m::@takes blocks in (%twice, %n, %n) threads in (%n, %n, %n) args(%x : !buffer)
  gpu.memcpy %result, %x : !buffer, !buffer
  gpu.dealloc %x : !buffer
  return
}

// CHECK-LABEL: @loops
// CHECK: scf.if
// CHECK: kl.launch
// CHECK-COUNT-3: }
// CHECK-NEXT: kl.default_stream
// CHECK-NEXT: kl.synchronize
// CHECK-NEXT: return
func.func @loops(%n: index, %p: i1) {
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  scf.for %i = %n to %n step %n {
    affine.for %j = 0 to 4 {
      scf.if %p {
        gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
      }
    }
  }
  return
}

// Each way out of a cycle waits, and passes its values on.
// CHECK-LABEL: @cycle
// CHECK-COUNT-2: cf.cond_br
// CHECK: ^bb{{.}}(%[[ONE:.*]]: index):
// CHECK: kl.synchronize
// CHECK-NEXT: cf.br ^[[EXIT:bb.]](%[[ONE]] : index)
// CHECK: ^bb{{.}}(%[[OTHER:.*]]: index):
// CHECK: kl.synchronize
// CHECK-NEXT: cf.br ^[[EXIT]](%[[OTHER]] : index)
func.func @cycle(%n: index, %p: i1, %q: i1) -> index {
  cf.br ^first
^first:
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  cf.cond_br %p, ^exit(%n : index), ^second
^second:
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  %twice = arith.addi %n, %n : index
  cf.cond_br %q, ^first, ^exit(%twice : index)
^exit(%result: index):
  return %result : index
}

// In all that follow, a wait must stay.

// CHECK-LABEL: @observers
func.func @observers(%n: index, %x: !buffer, %v: i32, %p: i1, %s: !kl.stream) {
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  // CHECK: kl.synchronize
  // CHECK-NEXT: memref.load
  %loaded = memref.load %x[%n] : !buffer
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  // CHECK: kl.synchronize
  // CHECK-NEXT: memref.store
  memref.store %v, %x[%n] : !buffer
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  // CHECK: kl.synchronize
  // CHECK-NEXT: call @unknown
  func.call @unknown() : () -> ()
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  // CHECK: kl.synchronize
  // CHECK-NEXT: vector.print
  vector.print %v : i32
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  // CHECK: kl.synchronize
  // CHECK-NEXT: cf.assert
  cf.assert %p, "no"
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  // CHECK: kl.synchronize
  // CHECK-NEXT: kl.set_device
  gpu.set_default_device %v
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  // CHECK: kl.synchronize
  // CHECK-NEXT: kl.memset
  kl.memset %x, %v stream(%s) : !buffer, i32
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  // CHECK: kl.synchronize
  // CHECK-NEXT: kl.memcpy
  kl.memcpy %x, %x stream(%s) : !buffer, !buffer
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  // CHECK: kl.synchronize
  // CHECK-NEXT: scf.if
  scf.if %p { func.call @unknown() : () -> () }
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  // CHECK: kl.synchronize
  // CHECK-NEXT: memref.dealloc
  memref.dealloc %x : !buffer
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  // CHECK: kl.synchronize
  return
}

// Another stream, one that may be, and a status that could report earlier faults.
// CHECK-LABEL: @launches
func.func @launches(%n: index, %s: !kl.stream, %unknown: !kl.config) {
  %elsewhere = kl.configure grid(1) block(1) stream(%s)
  %here = kl.configure grid(1) block(1)
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  // CHECK: kl.synchronize
  // CHECK-NEXT: kl.launch
  kl.launch @m::@k<<<%elsewhere>>>() : () -> ()
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  // CHECK: kl.synchronize
  // CHECK-NEXT: kl.launch
  kl.launch @m::@k<<<%unknown>>>() : () -> ()
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  // CHECK: kl.synchronize
  // CHECK-NEXT: kl.launch
  %status = kl.launch @m::@k<<<%here>>>() : () -> i32
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  // CHECK: kl.synchronize
  return
}

// This launch may start before the last has finished.
// CHECK-LABEL: @programmatic
// CHECK: kl.synchronize
// CHECK-NEXT: kl.launch
// CHECK: kl.synchronize
func.func @programmatic(%n: index) {
  %early = kl.configure grid(1) block(1) programmatic
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  kl.launch @m::@k<<<%early>>>() : () -> ()
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  return
}

// The runtime reads host memory when it is called, not when the stream gets there.
// CHECK-LABEL: @host_reads
func.func @host_reads(%n: index, %host: !buffer, %p: !llvm.ptr) {
  %x = gpu.alloc() : !buffer
  gpu.memcpy %host, %x : !buffer, !buffer
  // CHECK: kl.launch @m::@k
  // CHECK-NEXT: kl.synchronize
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  gpu.memcpy %x, %host : !buffer, !buffer
  // CHECK: kl.launch @m::@takes
  // CHECK-NEXT: kl.synchronize
  gpu.launch_func @m::@takes blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%host : !buffer)
  // CHECK: kl.launch @m::@by_value
  // CHECK-NEXT: kl.synchronize
  gpu.launch_func @m::@by_value blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%p : !llvm.ptr)
  return
}

// The same, from one round to the next.
// CHECK-LABEL: @round_trips
// CHECK: kl.alloc
// CHECK-NEXT: kl.synchronize
// CHECK-COUNT-2: kl.memcpy
// CHECK-NEXT: kl.synchronize
// CHECK-NEXT: }
func.func @round_trips(%host: !buffer) {
  %x = gpu.alloc() : !buffer
  affine.for %i = 0 to 4 {
    gpu.memcpy %x, %host : !buffer, !buffer
    gpu.memcpy %host, %x : !buffer, !buffer
  }
  return
}

// A round's variable is gone by the next.
// CHECK-LABEL: @loop_variable
// CHECK: kl.memcpy
// CHECK-NEXT: kl.synchronize
// CHECK-NEXT: }
func.func @loop_variable(%x: !buffer) {
  affine.for %i = 0 to 4 {
    %local = memref.alloca() : !buffer
    gpu.memcpy %local, %x : !buffer, !buffer
  }
  return
}

// The other arm would leave the first launch running.
// CHECK-LABEL: @one_arm
// CHECK: kl.synchronize
// CHECK-NEXT: scf.if
// CHECK: kl.synchronize
// CHECK-NEXT: }
func.func @one_arm(%n: index, %p: i1) {
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  scf.if %p {
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  }
  return
}

// CHECK-LABEL: @watched_cycle
// CHECK: kl.synchronize
// CHECK-NEXT: memref.load
func.func @watched_cycle(%n: index, %flag: memref<i1>) {
  cf.br ^again
^again:
  gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n)
  %goes_on = memref.load %flag[] : memref<i1>
  cf.cond_br %goes_on, ^again, ^exit
^exit:
  return
}

// The program's own waits are not ours to drop.
// CHECK-LABEL: @own_waits
// CHECK-COUNT-2: kl.synchronize
func.func @own_waits() {
  %s = kl.default_stream
  kl.synchronize stream(%s)
  kl.synchronize stream(%s)
  return
}
}
