// A stream keeps its order, also against the default stream and as a pointer.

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
  %default = kl.default_stream
  %s = kl.stream_create
  %handle = kl.stream_to_ptr %s
  %same = kl.stream_from_ptr %handle
  %digits = kl.alloc() stream(%s) : memref<index>
  %host = memref.alloca() : memref<index>
  kl.memset %digits, %c0 stream(%s) : memref<index>, index
  call @append(%digits, %c1, %s) : (memref<index>, index, !kl.stream) -> ()
  call @append(%digits, %c2, %same) : (memref<index>, index, !kl.stream) -> ()
  call @append(%digits, %c3, %default) : (memref<index>, index, !kl.stream) -> ()
  call @append(%digits, %c1, %s) : (memref<index>, index, !kl.stream) -> ()
  kl.memcpy %host, %digits stream(%s) : memref<index>, memref<index>
  kl.free %digits stream(%s) : memref<index>
  // Work that is already enqueued outlives its stream.
  kl.stream_destroy %s
  kl.synchronize keep(%host : memref<index>)
  %result = memref.load %host[] : memref<index>
  vector.print %result : index
  return
}
// OUT: 1231
