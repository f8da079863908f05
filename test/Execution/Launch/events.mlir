// One event, recorded again and again, passes a buffer between two streams.

gpu.module @kernels {
  // The digits of the result spell the order of the launches.
  gpu.func @append(%digits: memref<index>, %digit: index) kernel {
    %old = memref.load %digits[] : memref<index>
    %new = affine.apply affine_map<(old, digit) -> (10 * old + digit)>(%old, %digit)
    memref.store %new, %digits[] : memref<index>
    gpu.return
  }
}

func.func @append(%digits: memref<index>, %digit: index, %s: !kl.stream) {
  %config = kl.configure grid(1) block(1) stream(%s)
  kl.launch @kernels::@append<<<%config>>>(%digits, %digit) : (memref<index>, index) -> ()
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %a = kl.stream_create
  %b = kl.stream_create
  %event = kl.event_create
  %digits = kl.alloc() stream(%a) : memref<index>
  %host = memref.alloca() : memref<index>
  kl.memset %digits, %c0 stream(%a) : memref<index>, index
  %last:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%from = %a, %to = %b) -> (!kl.stream, !kl.stream) {
    func.call @append(%digits, %c3, %from) : (memref<index>, index, !kl.stream) -> ()
    kl.event_record %event stream(%from)
    kl.event_wait %event stream(%to)
    func.call @append(%digits, %i, %to) : (memref<index>, index, !kl.stream) -> ()
    scf.yield %to, %from : !kl.stream, !kl.stream
  }
  kl.event_destroy %event
  kl.memcpy %host, %digits stream(%last#0) : memref<index>, memref<index>
  kl.synchronize stream(%last#0)
  kl.stream_destroy %a
  kl.stream_destroy %b
  %result = memref.load %host[] : memref<index>
  vector.print %result : index
  return
}
// OUT: 303132
